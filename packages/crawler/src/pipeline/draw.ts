// On a site that is rendered, the steps from a page's request to its record.
import { normaliseUrl, routeOf } from '@webtable/engine/web';
import { Fault } from '../fetch/faults.ts';
import type { Fetched } from '../politeness/requester.ts';
import type { Context, Rendering, Target } from './context.ts';
import type { CookieGates } from './cookie-gates.ts';
import { fetchPage } from './fetch.ts';
import { type Outcome, record } from './record.ts';

async function fetchShell(
  context: Context,
  { shells }: Rendering,
  gates: CookieGates,
  target: Target,
): Promise<Fetched> {
  const url = normaliseUrl(target.item.url);
  const result = await shells.get(url, async () => {
    const fetched = await fetchPage(context, gates, { ...target, item: { ...target.item, url } }, true);
    fetched.release();
    return fetched.result;
  });
  return { result, time: context.history.clock.now(), release() {} };
}

export function fetchDrawAndRecord(
  context: Context,
  rendering: Rendering,
  gates: CookieGates,
  target: Target,
  whole: boolean,
): Promise<Outcome> {
  const { history } = context;
  const { url } = target.item;
  return rendering.underWay.holding(async () => {
    // A script may have been sent something else than a reader is, so a 304 could vouch for the wrong body.
    const wasLoaded = Boolean(target.summary && (await history.pages.exact.version(url))?.loaded);
    const fetched = routeOf(url)
      ? await fetchShell(context, rendering, gates, target)
      : await fetchPage(context, gates, target, whole || wasLoaded);
    const { result, release } = fetched;
    if (result instanceof Fault || !rendering.mayDraw(result))
      return record(context, target, fetched, whole).finally(release);
    // The page's own requests need slots.
    release();
    const drawn = await rendering.draw(target, result);
    // A drawn page is dated after all that it loaded.
    return record(context, target, drawn ? { ...fetched, time: history.clock.now() } : fetched, whole, drawn);
  });
}
