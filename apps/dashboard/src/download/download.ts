import { formatStamp } from '@webtable/content/input';
import { Hono } from 'hono';
import type { Env, RequestContext } from '../shell/env.ts';
import { address, oneOf, readParams, required, time } from '../shell/params.ts';
import { comparisonContents, type DiffContents, diffContents, type Side } from './contents.ts';
import { diffFile, FILE_POLICY } from './file.tsx';

const CONTEXT_LINES = 2;

const DIFF_PARAMS = {
  url: required(address),
  from: time('end'),
  to: time('end'),
  at: time('end'),
  layout: oneOf('inline', 'split'),
  context: oneOf('near', 'all'),
} as const;

const COMPARISON_PARAMS = { first: required(address), second: required(address), at: time('end') } as const;

function fileName({ url, version }: Side): string {
  const page = url.replace(/^https?:\/\//, '').replace(/[^\w.]+/g, '-');
  return `${`diff-${page.slice(0, 100)}-${formatStamp(version?.time ?? 0)}`.replace(/-+/g, '-')}.html`;
}

function attachment(c: RequestContext, contents: DiffContents, layout: 'inline' | 'split'): Response {
  return c.html(diffFile(contents, layout), 200, {
    'Content-Disposition': `attachment; filename="${fileName(contents.after)}"`,
    'Content-Security-Policy': FILE_POLICY,
  });
}

/** Each route takes the parameters of its screen, and gives all of that diff as one HTML file. */
export const diffDownload = new Hono<Env>()
  .get('/diff/download', async (c) => {
    const { from, to, at, layout, context, ...params } = readParams(DIFF_PARAMS, c.req.query());
    const history = await c.var.source.requireHistory();
    const url = await history.pages.resolve(params.url);
    const request = {
      from,
      to: to ?? at,
      withSource: c.req.query('mode') === 'source',
      context: context === 'all' ? Infinity : CONTEXT_LINES,
    };
    return (await c.var.offload(c, { page: url })) ?? attachment(c, await diffContents(history, url, request), layout);
  })
  .get('/compare/page/download', async (c) => {
    const { first, second, at } = readParams(COMPARISON_PARAMS, c.req.query());
    const answered = await c.var.offload(c, 'any page');
    if (answered) return answered;
    const history = await c.var.source.requireHistory();
    const urls = [await history.pages.resolve(first), await history.pages.resolve(second)] as const;
    return attachment(c, await comparisonContents(history, urls, { at, context: CONTEXT_LINES }), 'inline');
  });
