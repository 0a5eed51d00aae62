import { parseAddress } from '@webtable/content/input';
import type { History } from '@webtable/history';
import { exactStamp, findCapture, findReplay } from '@webtable/history/replay';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { pageHref } from '../components/links.ts';
import type { Env } from '../shell/env.ts';
import { address, BadParameter, readParams, required, time } from '../shell/params.ts';
import type { Source } from '../shell/source.ts';
import { archivedUrl, NOW, type ReplayAddress, readReplayAddress, tailOf, webPath } from './address.ts';
import { exactBytes, rewritten } from './content.tsx';
import { mementoPath } from './memento-links.ts';
import { refusedScreen, replayScreen } from './screen.tsx';
import { SCRIPT_PATH, script } from './script.ts';

/** The replay of a page as it stood at a time, as it is now, or at the time of its latest capture. */
async function asOf(source: Source, typed: string, at?: number | 'now'): Promise<string> {
  const history = await source.requireHistory();
  const end = typeof at === 'number' ? at : Date.now() * 1000;
  const capture = await findReplay(history, typed, { start: end, end, inForce: true });
  const { url } = parseAddress(typed);
  const target = capture?.url ?? (url.href.split('#', 1)[0] as string);
  const anchor = target.includes('#') ? '' : url.hash;
  if (at === undefined) return webPath(exactStamp(capture?.time ?? end), '', target) + anchor;
  return webPath(at === 'now' ? NOW : exactStamp(at), 'at_', target) + anchor;
}

/** At the Wayback Machine, the stamps 0 and 1 lead to a page's first capture. */
async function firstCapturePath(history: History, { stamp, mode, url }: ReplayAddress): Promise<string | undefined> {
  if (stamp !== '0' && stamp !== '1') return undefined;
  const earliest = { start: Number.MIN_SAFE_INTEGER, end: Number.MIN_SAFE_INTEGER };
  const capture = await (mode === 'id_' ? findCapture : findReplay)(history, url, earliest);
  return capture && mementoPath(history.pages, capture, mode);
}

export const replay = new Hono<Env>()
  .get(SCRIPT_PATH, (c) => c.body(script, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }))
  .get('/web', async (c) => {
    try {
      const { url, at } = readParams({ url: required(address), at: time('end') }, c.req.query());
      return c.redirect(await asOf(c.var.source, url, at ?? 'now'));
    } catch (error) {
      if (error instanceof BadParameter && c.req.header('accept')?.includes('text/html'))
        return refusedScreen(c, error);
      throw error;
    }
  })
  .get('/web/*', async (c) => {
    // The dashboard's pages may run scripts from this origin, and none may be an archived one.
    if (/script|worker/.test(c.req.header('sec-fetch-dest') ?? ''))
      throw new HTTPException(403, { message: 'Archived scripts are not served to be run.' });
    const tail = tailOf(c, '/web/');
    const [, first = '', rest = ''] = /^([^/]*)\/?(.*)$/.exec(tail) ?? [];
    if (/^\d*\*$/.test(first)) return c.redirect(pageHref(archivedUrl(rest)));
    if (/[.:%]/.test(first)) return c.redirect(await asOf(c.var.source, archivedUrl(tail)));
    const [, stamp = '', mode = ''] = /^(.*?)([a-z]{2}_)?$/.exec(first) ?? [];
    const asked = readReplayAddress(stamp, mode, rest);
    const history = await c.var.source.requireHistory();
    const oldest = await firstCapturePath(history, asked);
    if (oldest) return c.redirect(oldest);
    const capture = await (asked.mode === 'id_' ? findCapture : findReplay)(history, asked.url, asked.wanted);
    const answered = capture && (await c.var.offload(c, { page: capture.url }));
    if (answered) return answered;
    const respond = ['', 'at_', 'sv_'].includes(asked.mode)
      ? replayScreen
      : asked.mode === 'id_'
        ? exactBytes
        : rewritten;
    return respond(c, history, asked, capture);
  });
