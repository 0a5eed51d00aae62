// A cookie gate sends a visitor away to be given a cookie, and then back. To record its redirect would report the page
// as moved on every crawl, so a redirect that may be a gate is followed before it is recorded.

import { redirectTarget } from '@webtable/content';
import { header } from '@webtable/content/http';
import { BoundedCache } from '../bounded-cache.ts';
import type { Credentials } from '../fetch/credentials.ts';
import { Fault } from '../fetch/faults.ts';
import { type Answer, validatorsOf } from '../fetch/fetcher.ts';
import type { Item } from '../frontier/item.ts';
import { defaults, limits } from '../limits.ts';
import type { Host } from '../politeness/host.ts';
import type { Fetched } from '../politeness/requester.ts';
import type { Context } from './context.ts';

const keyOf = ({ site, role, url }: Item): string => `${site} ${role} ${url}`;
const isRedirect = (status: number): boolean => status >= 300 && status < 400;
const setsCookie = ({ headers }: Answer): boolean => header(headers, 'set-cookie') !== undefined;

/** Only a redirect that is temporary, or that sets a cookie, is taken for the start of a gate. */
export function mayBeGate(answer: Answer): boolean {
  const { status, body } = answer;
  if (!isRedirect(status) || status === 304 || body.length > limits.earlyBodyBytes) return false;
  return status === 302 || status === 303 || status === 307 || setsCookie(answer);
}

/** Follows redirects ahead of the queue, and keeps the answers for the visits that would have asked for them. */
export class CookieGates {
  readonly #context: Context;
  readonly #credentials: Credentials;
  /** An answer is undefined if it was too large to keep, or the request was never made. */
  readonly #early = new BoundedCache<Promise<Fetched | undefined> | undefined>(limits.earlyAnswersBytes);

  constructor(context: Context, credentials: Credentials) {
    this.#context = context;
    this.#credentials = credentials;
  }

  /** The answer for a URL that has been requested already. It is given out once. */
  takeEarly(item: Item): Promise<Fetched | undefined> | undefined {
    const early = this.#early.get(keyOf(item));
    if (early) this.#early.set(keyOf(item), undefined);
    return early;
  }

  /** Whether following a redirect has brought cookies with which its URL is worth another request. */
  async opens(host: Host, item: Item, redirect: Answer): Promise<boolean> {
    const { admission } = this.#context;
    const { rules } = admission.siteOf(item);
    const page = new URL(item.url);
    const passed: Item[] = [];
    let [from, answer, gate] = [item.url, redirect, false];
    while (passed.length <= limits.gateRedirects) {
      const url = isRedirect(answer.status) && redirectTarget(header(answer.headers, 'location'), from, rules);
      if (!url) break;
      gate ||= url === item.url || (passed.length > 0 && setsCookie(answer));
      if (url === item.url || passed.some((each) => each.url === url)) break;
      const { item: next, refused } = admission.admit({ ...item, url, hops: (item.hops ?? 0) + passed.length + 1 });
      const { host: to, search } = new URL(url);
      // A gate has to be told the way back, so nothing is followed out of the crawl that shows no sign of it.
      if (to !== page.host && to !== new URL(from).host && !search.includes(page.hostname)) break;
      const hinted = search !== '' || setsCookie(answer) || passed.length > 0;
      if ((refused && !(refused === 'out-of-scope' && hinted)) || !(await this.#isWorthAsking(host, next))) break;
      const { result } = (await this.#fetchEarly(host, next)) ?? {};
      if (!result || result instanceof Fault) break;
      passed.push(next);
      [from, answer] = [url, result];
    }
    if (!gate || this.#credentials.headersFor(page).cookie === redirect.sentCookie) return false;
    // The next page to meet this gate needs its cookies set anew.
    for (const each of passed) this.#early.set(keyOf(each), undefined);
    return true;
  }

  /** Not if robots.txt forbids it, or if the crawl has it already and does not know it for a redirect. */
  async #isWorthAsking(host: Host, item: Item): Promise<boolean> {
    const { admission, frontier, history, robots } = this.#context;
    const { url } = item;
    const { settings } = admission.siteOf(item);
    if ((await frontier.has(url)) && !(await history.pages.version(url))?.location) return false;
    if (settings.ignoreRobots) return true;
    const { origin } = new URL(url);
    const rules = await robots.get(host, origin, settings);
    return !(rules instanceof Fault) && rules.allows(url.slice(origin.length));
  }

  #fetchEarly(host: Host, item: Item): Promise<Fetched | undefined> {
    const key = keyOf(item);
    const known = this.#early.get(key);
    if (known) return known;
    const early = this.#request(host, item).then((fetched) => {
      const bytes = fetched && !(fetched.result instanceof Fault) ? fetched.result.body.length : 0;
      if (this.#early.get(key) === early) this.#early.set(key, early, 2000 + key.length + bytes);
      return fetched;
    });
    this.#early.set(key, early, key.length);
    return early;
  }

  async #request(host: Host, item: Item): Promise<Fetched | undefined> {
    const { admission, history, requester } = this.#context;
    const { url, role } = item;
    const { settings } = admission.siteOf(item);
    const firstBytes = Math.min(limits.earlyBodyBytes, settings.maxBodyBytes ?? defaults.maxBodyBytes);
    const summary = role === 'sitemap' ? undefined : await history.pages.summary(url);
    const validators = validatorsOf(summary, history.clock.now());
    const fetched = await requester.request(host, { url, settings, validators, firstBytes });
    fetched.release();
    const { result } = fetched;
    const isWhole = result instanceof Fault ? result.code !== 'dead-host' : result.body.length < firstBytes;
    return isWhole ? fetched : undefined;
  }
}
