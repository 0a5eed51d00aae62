// The third step of a visit: what came of the request is stored and counted.

import { redirectTarget } from '@webtable/content';
import { type Headers, header, isGone, isSuccess } from '@webtable/content/http';
import type { Recorded } from '@webtable/history';
import { Fault } from '../fetch/faults.ts';
import type { Answer } from '../fetch/fetcher.ts';
import { WIDENED } from '../frontier/job.ts';
import { limits } from '../limits.ts';
import type { Fetched } from '../politeness/requester.ts';
import { updateSites } from '../sites/edit.ts';
import { areasOf, newAreas } from '../sites/scope.ts';
import type { Scope } from '../sites/settings.ts';
import type { Context, Drawn, Target } from './context.ts';
import { readSitemap, type Sitemap } from './sitemaps.ts';
import { type KnownPage, withStoredLinks } from './stored-page.ts';

/** What a visit has to follow. It holds no body. */
export interface Outcome {
  /** Whether a visit was stored. */
  readonly recorded: boolean;
  readonly page?: KnownPage;
  readonly sitemap?: Sitemap;
  /** A 304 has vouched for a body that is lost, so it must be asked for whole. */
  readonly bodyLost?: true;
}

const NOTHING: Outcome = { recorded: false };
const NEVER_SENT = new Set<Fault['code']>(['private-address', 'dead-host', 'local-fault']);

/** `whole` says that the request was made because of a lost body. */
export async function record(
  context: Context,
  target: Target,
  { result, time }: Fetched,
  whole: boolean,
  drawn?: Drawn,
): Promise<Outcome> {
  const { url, role } = target.item;
  if (result instanceof Fault) {
    if (NEVER_SENT.has(result.code)) return recordRefusal(context, target, result);
    if (role === 'sitemap') return badSitemap(context, url, result.message);
    return pageOutcome(context, target, await store(context, target, result, time));
  }
  const { status, headers, body } = result;
  const expected = role === 'sitemap' || (role === 'seed' && /\.(?:txt|gz)$/.test(url));
  const sitemap = isSuccess(status) && role !== 'asset' ? await readSitemap(url, body, expected) : undefined;
  // A feed is a page that people watch, unless it was named as a sitemap.
  if (sitemap && (role === 'sitemap' || !sitemap.isFeed)) return sitemapOutcome(context, target, sitemap);
  if (role !== 'sitemap') {
    const recorded = await store(context, target, result, time, drawn);
    if (recorded.bodyLost && !whole) return { recorded: true, bodyLost: true };
    const isUndrawn = !target.site.settings.render && role !== 'asset' && role !== 'document';
    if (isUndrawn && (await context.emptyPages.has(recorded, body, role === 'seed'))) context.tally.looksEmpty(url);
    const outcome = await pageOutcome(context, target, recorded, headers);
    return drawn ? withDrawing(context, target, recorded, outcome, drawn) : outcome;
  }
  const moved = status >= 300 && status < 400 && redirectTarget(header(headers, 'location'), url, target.site.rules);
  if (moved) return sitemapOutcome(context, target, { isIndex: true, urls: [moved] });
  const why = isSuccess(status)
    ? 'It is not a sitemap in XML, a feed or a list of URLs.'
    : `The server answered ${status}.`;
  return badSitemap(context, url, why);
}

/**
 * For a URL that was never requested. A seed or a stored page gets a failed visit, so that in time it is reported as
 * blocked or unreachable. A fault of this machine says nothing of the page, so nothing is stored of it.
 */
export async function recordRefusal(context: Context, target: Target, fault: Fault): Promise<Outcome> {
  const { history, tally } = context;
  const { url, role, site } = target.item;
  const { code, message } = fault;
  if (code === 'local-fault') {
    failSeed(context, target, message);
    tally.postponed(site, role === 'seed' ? undefined : message);
    return NOTHING;
  }
  if (role === 'sitemap') return NOTHING;
  const reason = code === 'private-address' ? code : code === 'robots' || code === 'status' ? 'robots' : 'dead-host';
  const isWatched = role === 'seed' || Boolean(target.summary?.versions);
  const recorded = isWatched && (await store(context, target, fault, history.clock.now()));
  if (recorded && reason === 'dead-host') return pageOutcome(context, target, recorded);
  failSeed(context, target, message);
  tally.skipped(url, reason);
  return { recorded: isWatched };
}

async function store(
  { history, job, checkLease }: Context,
  { item: { url, role }, site, summary }: Target,
  result: Answer | Fault,
  time: number,
  { drawn, drawError }: Drawn = {},
): Promise<Recorded> {
  // What a drawn page once loaded stays a resource until it is met as a page.
  const loaded =
    role === 'asset' && summary && !(result instanceof Fault) && isSuccess(result.status === 304 ? 200 : result.status)
      ? (await history.pages.exact.version(url))?.loaded
      : undefined;
  const capture =
    result instanceof Fault
      ? { url, time, route: true, error: result.code, message: result.message }
      : {
          url,
          time,
          route: true,
          status: result.status,
          headers: result.headers,
          body: result.body,
          drawn,
          drawError,
          loaded,
        };
  return history.record(capture, {
    beforeCommit: checkLease,
    index: site.settings.index,
    crawl: job.name,
    read: { summary },
  });
}

/** A page whose visit failed still leads where it did, so that one fault does not hide all that lies behind it. */
async function pageOutcome(context: Context, target: Target, recorded: Recorded, sent?: Headers): Promise<Outcome> {
  const { history, tally, traps } = context;
  const { item, site, summary } = target;
  const { version, visit, outlinks } = recorded;
  tally.visited(site.seed, recorded);
  if (item.role === 'seed') await noteSeed(context, target, recorded);
  const isJudged = item.role !== 'asset' && site.settings.trapLimits !== false;
  const verdict = isJudged ? await traps.judge(recorded) : 'new-content';
  if (item.suspect && verdict !== 'new-content') traps.spend(item.url, item.suspect);
  const headers = sent && visit.state && visit.status !== 304 ? sent : summary?.headers;
  const refresh = header(visit.status === 304 ? sent : undefined, 'refresh') ?? header(headers, 'refresh');
  return {
    recorded: true,
    page: await withStoredLinks(history, item, { version, outlinks, headers, refresh, verdict }),
  };
}

/** Tells of a drawing that failed, and adds where the drawing leads to what is stored of its page. */
async function withDrawing(
  context: Context,
  target: Target,
  { visit }: Recorded,
  outcome: Outcome,
  { drawError, links, goesTo, remember }: Drawn,
): Promise<Outcome> {
  await remember?.();
  const { url, role } = target.item;
  const { page } = outcome;
  // A visit that failed for it has been told of already.
  if (drawError && visit.state) context.tally.drawProblem(url, drawError, 'could not be drawn');
  if (goesTo && role === 'seed') await followSeed(context, target, goesTo);
  if (!page || !(links || goesTo)) return outcome;
  const outlinks = { ...page.outlinks, links: [...page.outlinks.links, ...(links ?? [])] };
  return { ...outcome, page: { ...page, outlinks, goesTo } };
}

/** Tells the user what is wrong with a seed, and takes the place that it redirects to into its site. */
async function noteSeed(
  context: Context,
  target: Target,
  { version, visit, text, wholeText }: Recorded,
): Promise<void> {
  const { tally } = context;
  const { url } = target.item;
  const { rules } = target.site;
  if (visit.message) failSeed(context, target, visit.message);
  if (!version) return;
  if (isGone(version.status)) tally.seedGone(url, version.status);
  if (wholeText && text?.length === 0 && isSuccess(version.status))
    tally.warn(`The seed ${url} has no text in ${rules.only?.join(', ')}, the only part that is watched.`);
  if (version.location) await followSeed(context, target, version.location);
}

async function followSeed(context: Context, target: Target, location: string): Promise<void> {
  const { url, via = [] } = target.item;
  if (via.length >= limits.redirects || [url, ...via].includes(location))
    failSeed(context, target, 'Its redirects never reach a page.');
  await widen(context, target, location, target.site.settings.scope);
}

async function sitemapOutcome(context: Context, target: Target, sitemap: Sitemap): Promise<Outcome> {
  const { url, role } = target.item;
  const { scope = 'prefix', maxDepth } = target.site.settings;
  // A sitemap lists pages from all over its host, whichever folder it lies in.
  if (role === 'seed' && scope === 'prefix') await widen(context, target, url, 'host');
  return role === 'seed' || role === 'sitemap' || maxDepth === undefined ? { recorded: false, sitemap } : NOTHING;
}

async function widen(
  { admission, history, job }: Context,
  { site }: Target,
  url: string,
  scope?: Scope,
): Promise<void> {
  if (!admission.widen(site.seed, areasOf(url, scope))) return;
  await updateSites(history, [site.seed], (stored) => {
    // A site that has been given another scope meanwhile has other areas.
    if ((stored.settings.scope ?? 'prefix') !== (site.settings.scope ?? 'prefix')) return stored;
    return { ...stored, areas: [...stored.areas, ...newAreas(stored.areas, site.areas)] };
  });
  await job.count(WIDENED);
}

function badSitemap({ tally }: Context, url: string, why: string): Outcome {
  tally.warn(`The sitemap ${url} could not be read. ${why}`);
  return NOTHING;
}

function failSeed({ tally }: Context, { item: { url, role, site } }: Target, message: string): void {
  if (role === 'seed') tally.seedFailed(site, url === site ? message : `It redirects to ${url}. ${message}`);
}
