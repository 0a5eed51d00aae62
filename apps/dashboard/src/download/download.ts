import { formatStamp } from '@webtable/content/input';
import { Hono } from 'hono';
import type { Env } from '../shell/env.ts';
import { address, oneOf, readParams, required, time } from '../shell/params.ts';
import { diffContents, type Side } from './contents.ts';
import { diffFile, FILE_POLICY } from './file.tsx';

const CONTEXT_LINES = 2;

const PARAMS = {
  url: required(address),
  from: time('end'),
  to: time('end'),
  at: time('end'),
  layout: oneOf('inline', 'split'),
  context: oneOf('near', 'all'),
} as const;

function fileName({ url, version }: Side): string {
  const page = url.replace(/^https?:\/\//, '').replace(/[^\w.]+/g, '-');
  return `${`diff-${page.slice(0, 100)}-${formatStamp(version?.time ?? 0)}`.replace(/-+/g, '-')}.html`;
}

/** Takes the Diff screen's parameters, and gives all of that diff as one HTML file. */
export const diffDownload = new Hono<Env>().get('/diff/download', async (c) => {
  const { from, to, at, layout, context, ...params } = readParams(PARAMS, c.req.query());
  const history = await c.var.source.requireHistory();
  const url = await history.pages.resolve(params.url);
  const answered = await c.var.offload(c, { page: url });
  if (answered) return answered;
  const contents = await diffContents(history, url, {
    from,
    to: to ?? at,
    withSource: c.req.query('mode') === 'source',
    context: context === 'all' ? Infinity : CONTEXT_LINES,
  });
  return c.html(diffFile(contents, layout), 200, {
    'Content-Disposition': `attachment; filename="${fileName(contents.after)}"`,
    'Content-Security-Policy': FILE_POLICY,
  });
});
