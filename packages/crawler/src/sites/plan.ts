// Turns what a caller asked for into the sites to crawl. It checks all of it, and stores nothing.
import { createHash } from 'node:crypto';
import { invalid, notFound, parseAddress } from '@webtable/content/input';
import { normaliseUrl, routeOf } from '@webtable/engine/web';
import type { History, Rules } from '@webtable/history';
import { checkRules } from '@webtable/history/sites';
import { isFor } from '../fetch/cookie-file.ts';
import { Credentials, type Login, splitHeaders } from '../fetch/credentials.ts';
import { limits } from '../limits.ts';
import { type RenderingEdit, withRendering } from './rendering.ts';
import {
  checkSettings,
  given,
  type Schedule,
  type Settings,
  type StoredSettings,
  type StoredSite,
} from './settings.ts';
import { flagsOf, SETTING_NAMES, type SettingName } from './stored-flags.ts';
import { withSettings } from './with-settings.ts';

export interface Request extends Login {
  /**
   * The URLs to start from, which are stored as sites. Without any, every stored site is crawled with its own settings,
   * and `settings`, `schedule` and `rendering` hold over them for this crawl alone.
   */
  readonly seeds?: readonly string[];
  /** The seeds of the stored sites to crawl, in place of them all. */
  readonly sites?: readonly string[];
  /** These replace those stored for the seeds. */
  readonly settings?: Settings;
  /** Lays `settings` over those stored for the seeds, in place of replacing them. */
  readonly keepSettings?: boolean;
  /** With `keepSettings`, the stored settings that go even so. */
  readonly unset?: readonly SettingName[];
  /** Each of these stays as it is stored unless it is given. `null` removes one. */
  readonly schedule?: { readonly [K in keyof Schedule]?: Schedule[K] | null };
  /** Whether pages are drawn in a browser. Like `schedule`, it stays as it is stored unless it is given. */
  readonly rendering?: RenderingEdit;
  /** Each list stays as it is stored unless it is given. */
  readonly rules?: Rules;
}

export interface Plan {
  readonly sites: readonly StoredSite[];
  /** Those of `sites` that the request adds or changes, for the caller to store. */
  readonly unsaved: readonly StoredSite[];
  /** The stored sites that need credentials and have none. */
  readonly locked: readonly StoredSite[];
  /** Those of `locked` that were asked for. */
  readonly refused: readonly StoredSite[];
  readonly credentials: Credentials;
  /** What the user should know of it. */
  readonly notes: readonly string[];
}

/** Names a set of seeds with their scopes. */
export function nameOf(sites: readonly Pick<StoredSite, 'seed' | 'settings'>[]): string {
  const lines = sites.map(({ seed, settings }) => `${seed} ${settings.scope ?? 'prefix'}`);
  return createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 16);
}

function withSchedule(stored: Schedule, schedule: Request['schedule'] = {}): Schedule {
  const pick = <K extends keyof Schedule>(name: K): Schedule[K] =>
    (schedule[name] === undefined ? stored[name] : (schedule[name] ?? undefined)) as Schedule[K];
  return { everyMs: pick('everyMs'), adaptiveMs: pick('adaptiveMs'), webhook: pick('webhook') };
}

/** Throws `INVALID_ARGUMENT` for whatever is wrong that needs no database to see. */
export function checkRequest(request: Request): void {
  const { seeds = [], settings, schedule, rendering, rules = {}, headers, cookies } = request;
  if (seeds.length > limits.seeds) throw invalid(`${seeds.length} seeds are more than the limit of ${limits.seeds}.`);
  const hosts = [...new Set(seeds.map((seed) => parseAddress(seed).url.hostname.replace(/\.$/, '')))];
  // Without them the crawl would store a login form for each page.
  if (cookies && hosts.length > 0 && !hosts.some((host) => cookies.some((cookie) => isFor(host, cookie))))
    throw invalid(
      `None of the cookies is for ${hosts.length > 1 ? "a seed's host" : hosts[0]}, or those that are have expired.`,
    );
  checkSettings({ ...settings, ...withSchedule({}, schedule) });
  withRendering({}, rendering);
  checkRules(rules);
  splitHeaders(headers);
  if (seeds.length === 0 && request.unset?.length) throw invalid('Name the URL of the site whose setting should go.');
  if (seeds.length === 0 && (settings?.scope || Object.keys(given(rules)).length > 0)) {
    throw invalid("A site's scope and rules are stored with it, so name the URL whose scope or rules should change.");
  }
}

function namedSites(
  request: Request,
  stored: ReadonlyMap<string, StoredSite>,
  credentials: Credentials,
  now: number,
): StoredSite[] {
  const asked = given(request.settings ?? {});
  const unset = Object.fromEntries(request.unset?.map((name) => [name, undefined]) ?? []);
  const routesOf = new Map<string, string[]>();
  for (const typed of request.seeds ?? []) {
    const { url } = parseAddress(typed);
    const [seed, route] = [normaliseUrl(url), routeOf(url)];
    routesOf.set(seed, routesOf.get(seed) ?? []);
    if (route) routesOf.get(seed)?.push(route);
  }
  const seeds = [...routesOf.keys()];
  const group = nameOf(seeds.map((seed) => ({ seed, settings: asked })));
  const { plain } = splitHeaders(request.headers);
  return seeds.map((seed) => {
    const old = stored.get(seed);
    const was: StoredSettings = old?.settings ?? {};
    const kept = request.keepSettings && given({ ...was, ...unset });
    const own: StoredSettings = { ...kept, ...asked };
    const routes = [...new Set([...(was.routes ?? []), ...(routesOf.get(seed) ?? [])])];
    const settings: StoredSettings = {
      ...own,
      ...withSchedule(was, request.schedule),
      ...withRendering(was, request.rendering),
      headers: Object.keys(plain).length > 0 ? plain : own.headers,
      needsCredentials: credentials.has(seed) || undefined,
      routes: routes.length > 0 ? routes : undefined,
      group,
      crawledAt: was.crawledAt,
    };
    const rules = { ...old?.rules, ...given(request.rules ?? {}) };
    return { addedAt: now, ...old, seed, rules, ...withSettings(seed, old, settings, now) };
  });
}

/** Names the first site that loses a stored setting only because it was not given again. */
function droppedNotes(sites: readonly StoredSite[], stored: ReadonlyMap<string, StoredSite>): string[] {
  for (const { seed, settings } of sites) {
    const was = stored.get(seed)?.settings ?? {};
    const dropped = SETTING_NAMES.flatMap((name) => (settings[name] === undefined && flagsOf(was, name)) || []);
    if (dropped.length > 0)
      return [
        `Naming ${seed} replaces its stored settings, so it no longer has ${dropped.join(' ')}. With --keep-settings, only those that you give change.`,
      ];
  }
  return [];
}

function storedSites(request: Request, stored: readonly StoredSite[]): StoredSite[] {
  const wanted = request.sites && new Set(request.sites.map(normaliseUrl));
  const sites = stored.filter(({ seed }) => wanted?.has(seed) ?? true);
  if (sites.length === 0)
    throw notFound(
      wanted ? `No stored site has the seed ${[...wanted][0]}.` : 'No site is stored yet, so name a URL to crawl.',
    );
  const { plain } = splitHeaders(request.headers);
  const group = request.settings?.maxPages === undefined ? undefined : 'all';
  return sites.map((site) => ({
    ...site,
    settings: {
      ...site.settings,
      ...given({ ...request.settings, group }),
      ...withSchedule(site.settings, request.schedule),
      ...withRendering(site.settings, request.rendering),
      headers: { ...site.settings.headers, ...plain },
    },
  }));
}

/** The URLs whose origins are given the credentials: the seeds, or else the one stored origin that needs some. */
function loginUrls(request: Request, stored: readonly StoredSite[]): URL[] {
  if (request.seeds?.length) return request.seeds.map((typed) => parseAddress(typed).url);
  const needing = stored.filter(({ settings }) => settings.needsCredentials).map(({ seed }) => new URL(seed));
  const origins = new Set(needing.map(({ origin }) => origin));
  if (origins.size !== 1 && Object.keys(splitHeaders(request.headers).secret).length > 0) {
    throw invalid('It is not clear which stored site the credentials are for, so name its URL.');
  }
  return needing;
}

export async function plan(history: History, request: Request): Promise<Plan> {
  checkRequest(request);
  const stored = await history.sites.list<StoredSettings>();
  const credentials = new Credentials(loginUrls(request, stored), request);
  const named = Boolean(request.seeds?.length);
  const bySeed = new Map(stored.map((site) => [site.seed, site]));
  const asked = named ? namedSites(request, bySeed, credentials, history.clock.now()) : storedSites(request, stored);
  const locked = stored.filter(({ seed, settings }) => settings.needsCredentials && !credentials.has(seed));
  const lockedSeeds = new Set(locked.map(({ seed }) => seed));
  const sites = asked.filter(({ seed }) => !lockedSeeds.has(seed));
  for (const { settings } of sites) checkSettings(settings);
  const changed = (site: StoredSite): boolean => JSON.stringify(site) !== JSON.stringify(bySeed.get(site.seed));
  const unsaved = named ? sites.filter(changed) : [];
  const notes = request.keepSettings ? [] : droppedNotes(unsaved, bySeed);
  return { sites, unsaved, notes, locked, refused: asked.filter(({ seed }) => lockedSeeds.has(seed)), credentials };
}
