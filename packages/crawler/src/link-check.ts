// Tries the links that lead out of a crawl's scope, once its own pages are done. Only each answer's status is kept.
import { redirectTarget } from '@webtable/content';
import { header } from '@webtable/content/http';
import { normaliseUrl, rowKey } from '@webtable/engine/web';
import type { Credentials } from './fetch/credentials.ts';
import { Fault } from './fetch/faults.ts';
import type { CrawledSite } from './frontier/admission.ts';
import { limits } from './limits.ts';
import type { Context } from './pipeline/context.ts';
import type { Host } from './politeness/host.ts';
import type { Settings } from './sites/settings.ts';

export interface LinkCheckParts {
  readonly credentials: Credentials;
  /** The crawl is at that host until `leave`. */
  readonly newHost: (url: string, settings: Settings) => Host;
  /** How many hosts are asked side by side. Each is asked for one URL at a time. */
  readonly lanes: number;
}

interface Link {
  readonly url: string;
  readonly site: CrawledSite;
}

export class LinkChecker {
  readonly #context: Context;
  readonly #parts: LinkCheckParts;
  readonly #seen = new Set<string>();
  readonly #hosts = new Map<string, Host>();
  /** By host, the links for the next round. */
  #waiting = new Map<string, Link[]>();
  #isFull = false;

  constructor(context: Context, parts: LinkCheckParts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** Each round after the first tries where the one before was redirected to. */
  async run(sites: readonly CrawledSite[]): Promise<void> {
    for (const site of sites) await this.#gather(site);
    for (let round = 0; round <= limits.redirects && this.#waiting.size > 0; round++) {
      const queues = this.#waiting.values();
      this.#waiting = new Map();
      const lane = async (): Promise<void> => {
        for (const links of queues) await this.#checkAtHost(links);
      };
      const lanes = await Promise.allSettled(Array.from({ length: this.#parts.lanes }, lane));
      for (const each of lanes) if (each.status === 'rejected') throw each.reason;
    }
    if (this.#isFull)
      this.#context.tally.warn(
        `Only the first ${limits.checkedLinks.toLocaleString('en')} outside links were checked.`,
      );
  }

  async #gather(site: CrawledSite): Promise<void> {
    const { history, signal } = this.#context;
    for await (const { url, versions } of history.pages.visited(site.areas)) {
      signal.throwIfAborted();
      if (versions === 0) continue;
      const { links, resources } = await history.links.outlinks(url);
      const { location } = (await history.pages.version(url)) ?? {};
      const targets = [...links.map(({ to }) => to), ...resources.map((each) => each.url)];
      for (const target of location ? [location] : targets) await this.#offer(target, site);
    }
  }

  async #offer(target: string, site: CrawledSite, isRedirect = false): Promise<void> {
    const { admission, frontier } = this.#context;
    if (this.#seen.has(target) || frontier.isQueued(target)) return;
    const url = normaliseUrl(target);
    const { refused, item } = admission.admit({ url, site: site.seed, role: 'page', depth: 0 });
    const isWanted = refused === 'out-of-scope' || item.role === 'document' || (isRedirect && !refused);
    // A link beyond the scope may sign the user out, or change something, if it is sent with their login.
    if (!isWanted || this.#seen.has(url) || this.#parts.credentials.has(url) || (await frontier.has(url))) return;
    if (await this.#context.history.sites.isErased(rowKey(url))) return;
    this.#isFull ||= this.#seen.size >= limits.checkedLinks;
    if (this.#isFull || this.#seen.has(url)) return;
    this.#seen.add(url);
    const { host } = new URL(url);
    if (!this.#waiting.get(host)?.push({ url, site })) this.#waiting.set(host, [{ url, site }]);
  }

  async #checkAtHost(links: readonly Link[]): Promise<void> {
    const { url, site } = links[0] as Link;
    const known = this.#hosts.get(new URL(url).host);
    known?.arrive();
    const host = known ?? this.#parts.newHost(url, site.settings);
    this.#hosts.set(host.name, host);
    try {
      for (const link of links) await this.#check(host, link);
    } finally {
      host.leave();
    }
  }

  async #check(host: Host, link: Link): Promise<void> {
    const { history, tally, signal } = this.#context;
    signal.throwIfAborted();
    const check = await this.#ask(host, link);
    if (check.outcome === 'local-fault') return;
    await history.linkChecks.record(link.url, history.clock.now(), check);
    tally.checkedLinks++;
    if (check.location) await this.#offer(check.location, link.site, true);
  }

  /** The robots.txt of another's site always holds. A GET is used because many servers answer a HEAD wrongly. */
  async #ask(host: Host, { url, site: { settings, rules } }: Link): Promise<{ outcome: string; location?: string }> {
    const { origin } = new URL(url);
    const robots = await this.#context.robots.get(host, origin, settings);
    if (robots instanceof Fault) return { outcome: robots.code === 'status' ? 'robots' : robots.code };
    if (!robots.allows(url.slice(origin.length))) return { outcome: 'robots' };
    host.keepCrawlDelay(Math.min(robots.crawlDelayMs ?? 0, limits.crawlDelayMs));
    const { result, release } = await this.#context.requester.request(host, { url, settings, firstBytes: 1 });
    release();
    if (result instanceof Fault) return { outcome: result.code };
    const { status, headers } = result;
    const location =
      status >= 300 && status < 400 ? redirectTarget(header(headers, 'location'), url, rules) : undefined;
    return { outcome: String(status), location };
  }
}
