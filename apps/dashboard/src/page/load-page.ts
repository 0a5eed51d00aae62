import type { Metadata } from '@webtable/content';
import { pageKey } from '@webtable/engine/web';
import type { History, Version } from '@webtable/history';
import { type PageState, PERIODS, type TimelineMarks } from '@webtable/history/reports';
import { selectorsOf } from '@webtable/history/sites';
import { lastTitle } from '@webtable/service/views';
import { href } from '../components/links.ts';
import { limits } from '../limits.ts';
import { address, required, time } from '../shell/params.ts';
import type { ScreenRequest } from '../shell/screen.tsx';

/** `version` picks the one in force at a time, and leaves the as-of time alone. */
export const pageParams = { url: required(address), version: time('end') } as const;

/** The page that a screen is about. It may have no version, if it is only linked to or every visit failed. */
export interface ShownPage {
  readonly url: string;
  readonly version: Version | undefined;
  /** The rest is for the heading, and is left out of JSON and CSV. */
  readonly context?: PageContext;
}

export interface PageContext {
  /** Set if the version is not the one in force at the as-of time. All of the screen is then as of this time. */
  readonly pinnedAt: number | undefined;
  /** The newest change up to this version, which is not the page's first version. */
  readonly lastChange: Version | undefined;
  /** The last one that it had by this version. */
  readonly title: string | undefined;
  readonly older: Version | undefined;
  readonly newer: Version | undefined;
  readonly state: PageState | undefined;
  readonly timeline: TimelineMarks | undefined;
  /** Whether the version's body is no longer stored. */
  readonly lost: boolean;
  /** The selectors that match nothing in this version, with the screen on which they are set. */
  readonly unmatched: readonly { readonly selector: string; readonly to: string; readonly isOnly: boolean }[];
  readonly metadata: Metadata | undefined;
  readonly twins: readonly string[];
  readonly backlinks: number;
  readonly links: number;
}

async function unmatchedIn({ sites }: History, url: string, version?: Version): Promise<PageContext['unmatched']> {
  if (!version?.unmatched) return [];
  const { host, hostname } = new URL(url);
  const places = (await sites.ownersOf(pageKey(url))).map(({ seed, rules }) => ({
    rules,
    to: href('/crawls/site', { seed }),
  }));
  for (const name of [host, hostname])
    places.push({ rules: await sites.hostRules(name), to: href('/rules/host', { host: name }) });
  return version.unmatched.flatMap((selector) => {
    const place = places.find(({ rules }) => selectorsOf(rules).includes(selector));
    return place ? [{ selector, to: place.to, isOnly: place.rules.only?.includes(selector) === true }] : [];
  });
}

/** The end of that day, so that the rest of the version's crawl counts, unless a newer version comes sooner. */
function timeOfVersion(chosen: number, newer: Version | undefined): number {
  return Math.min((Math.floor(chosen / PERIODS.day) + 1) * PERIODS.day, newer?.time ?? Infinity) - 1;
}

/** `moment` is the time that everything about the page is read at: the as-of time, unless another version was chosen. */
export async function loadPage({
  history,
  reports,
  params,
  at,
  format,
}: ScreenRequest<typeof pageParams>): Promise<ShownPage & { moment: number | undefined }> {
  const { pages, links } = history;
  const url = await pages.resolve(params.url);
  const [version, older] = await pages.versions(url, { at: params.version ?? at, limit: 2 }).toArray();
  const [newer] = await pages.versions(url, { since: version && version.time + 1, reverse: true, limit: 1 }).toArray();
  const pinnedAt =
    params.version !== undefined && version?.time !== (await pages.version(url, at))?.time
      ? timeOfVersion(params.version, newer)
      : undefined;
  const moment = pinnedAt ?? at;
  if (format !== 'html') return { url, version, moment };
  const change = version && (await pages.change(url, { at: version.time }));
  const context = {
    pinnedAt,
    lastChange: change?.change === 'new' ? undefined : change,
    title: await lastTitle(history, url, moment),
    older,
    newer,
    state: await reports.state(url, moment),
    timeline: await reports.timeline(url),
    lost: version !== undefined && (await pages.isLost(url, version)),
    unmatched: await unmatchedIn(history, url, version),
    metadata: version && (await history.metadata(url, version, moment)),
    twins: await pages.twins(url),
    backlinks: (await links.to(url, { at: moment, limit: limits.countedItems + 1 }).toArray()).length,
    links: version ? (await links.outlinks(url, version.time)).links.length : 0,
  };
  return { url, version, context, moment };
}
