// One URL's way from the queue to the history: check, fetch (and draw), record, follow.
import type { Queued } from '../frontier/item.ts';
import type { Host } from '../politeness/host.ts';
import { check, type Decision } from './check.ts';
import type { Context, Target } from './context.ts';
import type { CookieGates } from './cookie-gates.ts';
import { fetchDrawAndRecord } from './draw.ts';
import { fetchPage } from './fetch.ts';
import { follow } from './follow.ts';
import { type Outcome, record, recordRefusal } from './record.ts';
import { storedPage } from './stored-page.ts';

export async function visit(context: Context, gates: CookieGates, host: Host, item: Queued): Promise<void> {
  const { history, admission, budget, frontier, job } = context;
  const site = admission.siteOf(item);
  if (site.forgotten) return frontier.finish(item, {});
  const target = { item, host, site, summary: await history.pages.exact.summary(item.url) };
  const isLimited = !item.again && item.role !== 'asset' && site.settings.maxPages !== undefined;
  const claim = isLimited ? await budget.claim(site.settings, item.url) : undefined;

  const decision = await check(context, target, claim);
  const outcome =
    decision.action === 'fetch'
      ? await fetchAndRecord(context, gates, target)
      : await withoutRequest(context, target, decision);

  // A seed or a link may turn out to be a sitemap, which is no page. A visit that was cut off may have stored one.
  const used = outcome.recorded || (claim?.inherited === true && (target.summary?.lastVisit ?? 0) >= job.began);
  await frontier.finish(item, {
    charge: claim && (await claim.close(used)),
    offers: (depth) => follow(context, item, depth, outcome, decision.sitemaps),
  });
}

/** The answer holds its slot until it is recorded, which is what bounds the bodies in memory. */
async function fetchAndRecord(context: Context, gates: CookieGates, target: Target, whole = false): Promise<Outcome> {
  const { rendering, admission } = context;
  const { item, site } = target;
  let outcome: Outcome;
  if (rendering && site.settings.render && item.role !== 'asset' && item.role !== 'sitemap' && admission.isPage(item))
    outcome = await fetchDrawAndRecord(context, rendering, gates, target, whole);
  else {
    const fetched = await fetchPage(context, gates, target, whole);
    outcome = await record(context, target, fetched, whole).finally(fetched.release);
  }
  return outcome.bodyLost ? { ...(await fetchAndRecord(context, gates, target, true)), recorded: true } : outcome;
}

async function withoutRequest(context: Context, target: Target, decision: Decision): Promise<Outcome> {
  if (decision.action === 'refuse') return recordRefusal(context, target, decision.fault);
  if (decision.reason === 'erased' && target.item.role === 'seed')
    context.tally.seedFailed(target.item.site, 'It has been erased, and is kept out until "webtable erase --undo".');
  if (decision.reason) context.tally.skipped(target.item.url, decision.reason);
  return { recorded: false, page: decision.action === 'use-stored' ? await storedPage(context, target) : undefined };
}
