import {
  type Headers,
  header,
  isGone,
  isSuccess,
  type PageSummary,
  type Recorded,
  redirectTarget,
} from '@webtable/history';
import type { SkipReason } from '../events.ts';
import { Fault } from '../fetch/faults.ts';
import type { Answer } from '../fetch/http/http-fetcher.ts';
import type { CrawledSite } from '../frontier/admission.ts';
import type { Step } from '../frontier/frontier.ts';
import type { Offer, Queued } from '../frontier/item.ts';
import { WIDENED } from '../frontier/job.ts';
import type { PageClaim } from '../frontier/page-budget.ts';
import { limits } from '../limits.ts';
import type { Host } from '../politeness/host.ts';
import { updateSites } from '../sites/edit.ts';
import { areasOf, newAreas } from '../sites/scope.ts';
import type { Scope } from '../sites/settings.ts';
import type { Context } from './context.ts';
import { type Fetched, mayBeGate } from './cookie-gates.ts';
import { isDue } from './due.ts';
import { type Found, linksOf, listedIn, namedSitemaps } from './follow.ts';
import { readSitemap, type Sitemap } from './sitemaps.ts';
import { withStoredLeads } from './stored-leads.ts';
import { validatorsOf } from './validators.ts';

/** One URL's way from the queue to the history: the last checks, the request, the record, and where it leads. */
export class Visit {
  readonly #context: Context;
  readonly #host: Host;
  readonly #item: Queued;
  readonly #site: CrawledSite;
  #summary: PageSummary | undefined;
  #sitemaps: readonly string[] = [];
  #claim: PageClaim | undefined;
  #recorded = false;
  /** Set once a 304 has vouched for a body that is lost, so that it is asked for whole. */
  #bodyLost = false;

  constructor(context: Context, host: Host, item: Queued) {
    this.#context = context;
    this.#host = host;
    this.#item = item;
    this.#site = context.admission.siteOf(item);
  }

  async run(): Promise<void> {
    const { offers } = await this.#step();
    // A seed or a link may turn out to be a sitemap, which is no page. A visit that was cut off may have stored one.
    const used =
      this.#recorded || (this.#claim?.inherited === true && (this.#summary?.lastVisit ?? 0) >= this.#context.job.began);
    const charge = this.#claim && (await this.#claim.close(used));
    const sitemaps = namedSitemaps(this.#context, this.#item, this.#sitemaps);
    await this.#context.frontier.finish(this.#item, {
      charge,
      offers: (depth) => chain(offers?.(depth) ?? [], sitemaps),
    });
  }

  async #step(): Promise<Step> {
    const { history, admission, traps, budget } = this.#context;
    const { url, role, again, suspect } = this.#item;
    const { settings } = this.#site;
    if (this.#site.forgotten) return {};
    this.#summary = await history.pages.summary(url);
    if (again) return this.#fromStore();
    if (role !== 'asset' && settings.maxPages !== undefined) this.#claim = await budget.claim(settings, url);
    // The settings may have been narrowed since a crawl that was cut off queued it.
    const { refused } = admission.admit({ url, role, site: this.#item.site, hops: this.#item.hops, depth: 0 });
    if (refused) return this.#skip(refused);
    if (suspect && !this.#summary && traps.isSpent(url)) return this.#skip(suspect);
    if (!this.#summary && traps.probes.isEndless(this.#item)) return this.#skip('endless-numbers');

    if (this.#claim?.isSpent()) return role === 'sitemap' ? {} : this.#skip('max-pages');
    const fault = await this.#forbidden();
    if (fault) return this.#refuse(fault);
    if (role !== 'seed' && !(await isDue(history.pages, url, this.#summary, settings, history.clock.now()))) {
      this.#skip('not-due');
      return this.#fromStore();
    }
    if (this.#claim && role !== 'sitemap' && !(await this.#claim.take())) return this.#skip('max-pages');
    return this.#fetch(limits.gatesPerPage);
  }

  /** Why robots.txt keeps the crawl from this URL, if it does. It is read for its sitemaps even when it is ignored. */
  async #forbidden(): Promise<Fault | undefined> {
    const { url, role } = this.#item;
    const { settings } = this.#site;
    if (this.#host.dead) return new Fault('dead-host', this.#host.dead);
    if (settings.ignoreRobots && role !== 'seed') return undefined;
    const origin = url.slice(0, url.indexOf('/', 'https://'.length));
    const robots = await this.#context.robots.get(this.#host, origin, settings);
    if (robots instanceof Fault) return settings.ignoreRobots ? undefined : robots;
    // A sitemap lists pages at any depth, so it is not read under a limit on depth.
    if (role === 'seed' && settings.scope !== 'page' && settings.maxDepth === undefined)
      this.#sitemaps = robots.sitemaps;
    if (settings.ignoreRobots) return undefined;
    this.#host.keepCrawlDelay(Math.min(robots.crawlDelayMs ?? 0, limits.crawlDelayMs));
    return role === 'sitemap' || robots.allows(url.slice(origin.length))
      ? undefined
      : new Fault('robots', 'Its robots.txt forbids it.');
  }

  /**
   * For a URL that was never requested. A seed or a stored page gets a failed visit, so that in time it is reported as
   * blocked or unreachable.
   */
  async #refuse(fault: Fault): Promise<Step> {
    const { code, message } = fault;
    if (code === 'local-fault') return this.#postpone(message);
    const reason = code === 'private-address' ? code : code === 'robots' || code === 'status' ? 'robots' : 'dead-host';
    if (this.#item.role === 'sitemap') return {};
    if (this.#item.role !== 'seed' && !this.#summary?.versions) return this.#skip(reason);
    const recorded = await this.#record(fault, this.#context.history.clock.now());
    if (reason === 'dead-host') return this.#after(recorded);
    this.#seedFailed(message);
    return this.#skip(reason);
  }

  /** For a URL that this machine could not ask for. Nothing is known of it, so nothing is recorded. */
  #postpone(message: string): Step {
    this.#seedFailed(message);
    this.#context.tally.postponed(this.#item.site, this.#item.role === 'seed' ? undefined : message);
    return {};
  }

  async #fetch(gatesLeft: number): Promise<Step> {
    const { gates, history, requester } = this.#context;
    const again = this.#bodyLost;
    const validators = again ? undefined : validatorsOf(this.#item, this.#summary, history.clock.now());
    const request = { url: this.#item.url, settings: this.#site.settings, validators };
    // A redirect that may be a gate is held, since it can be followed only once its request has left its slot.
    const use = async ({ result, time }: Fetched): Promise<Step | { held: Answer; time: number }> =>
      gatesLeft > 0 && !(result instanceof Fault) && mayBeGate(result)
        ? { held: result, time }
        : this.#received({ result, time });
    const early = await gates.takeEarly(this.#item);
    const step = await (early
      ? use(early)
      : requester.request(this.#host, request, (result) => use({ result, time: history.clock.now() })));
    if (this.#bodyLost && !again) return this.#fetch(gatesLeft);
    if (!('held' in step)) return step;
    if (await gates.opens(this.#host, this.#item, step.held)) return this.#fetch(gatesLeft - 1);
    return this.#received({ result: step.held, time: step.time });
  }

  async #received({ result, time }: Fetched): Promise<Step> {
    const { url, role } = this.#item;
    if (result instanceof Fault) {
      if (result.code === 'private-address' || result.code === 'dead-host' || result.code === 'local-fault')
        return this.#refuse(result);
      return role === 'sitemap' ? this.#badSitemap(result.message) : this.#after(await this.#record(result, time));
    }
    const { status, headers, body } = result;
    const sitemap =
      isSuccess(status) && role !== 'asset'
        ? await readSitemap(url, body, role === 'sitemap' || (role === 'seed' && /\.(?:txt|gz)$/.test(url)))
        : undefined;
    // A feed is a page that people watch, unless it was named as a sitemap.
    if (sitemap && (role === 'sitemap' || !sitemap.isFeed)) return this.#listed(sitemap);
    if (role !== 'sitemap') {
      const recorded = await this.#record(result, time);
      if (!recorded.bodyLost || this.#bodyLost) return this.#after(recorded, headers);
      this.#bodyLost = true;
      return {};
    }
    const target = status >= 300 && status < 400 && redirectTarget(header(headers, 'location'), url, this.#site.rules);
    if (target) return this.#listed({ isIndex: true, urls: [target] });
    return this.#badSitemap(
      isSuccess(status) ? 'It is not a sitemap in XML, a feed or a list of URLs.' : `The server answered ${status}.`,
    );
  }

  #record(result: Answer | Fault, time: number): Promise<Recorded> {
    const { history, checkLease } = this.#context;
    this.#recorded = true;
    const { url } = this.#item;
    const capture =
      result instanceof Fault
        ? { url, time, error: result.code, message: result.message }
        : { url, time, status: result.status, headers: result.headers, body: result.body };
    return history.record(capture, { beforeCommit: checkLease, index: this.#site.settings.index });
  }

  /** A page whose visit failed still leads where it did, so that one fault does not hide all that lies behind it. */
  async #after(recorded: Recorded, sent?: Headers): Promise<Step> {
    const { tally, traps } = this.#context;
    const { url, role, suspect, via = [] } = this.#item;
    const { version, visit } = recorded;
    tally.visited(this.#item.site, recorded);
    if (visit.message) this.#seedFailed(visit.message);
    if (role === 'seed' && version && isGone(version.status)) tally.warn(`The seed ${url} answered ${version.status}.`);
    if (role === 'seed' && recorded.wholeText && recorded.text?.length === 0 && version && isSuccess(version.status))
      tally.warn(`The seed ${url} has no text in ${this.#site.rules.only?.join(', ')}, the only part that is watched.`);
    if (role === 'seed' && version?.location) {
      if (via.length >= limits.redirects || [url, ...via].includes(version.location))
        this.#seedFailed('Its redirects never reach a page.');
      await this.#widen(version.location, this.#site.settings.scope);
    }
    const verdict =
      role === 'asset' || this.#site.settings.trapLimits === false ? 'fertile' : await traps.judge(recorded);
    if (suspect && verdict !== 'fertile') traps.spend(url, suspect);
    const headers = sent && visit.state && visit.status !== 304 ? sent : this.#summary?.headers;
    const refresh = header(visit.status === 304 ? sent : undefined, 'refresh') ?? header(headers, 'refresh');
    return this.#follow({ version, outlinks: recorded.outlinks, headers, refresh, verdict });
  }

  /** Follows the links that are stored, with no request. */
  async #fromStore(): Promise<Step> {
    const { history, traps } = this.#context;
    const { url } = this.#item;
    const page = { url, version: await history.pages.version(url), outlinks: await history.links.outlinks(url) };
    const headers = this.#summary?.headers;
    const verdict = await traps.judge({ ...page, outcome: 'unchanged' });
    return this.#follow({ ...page, headers, refresh: header(headers, 'refresh'), verdict });
  }

  async #follow(page: Found): Promise<Step> {
    const found = await withStoredLeads(this.#context.history, this.#item.url, this.#item.role === 'seed', page);
    return { offers: (depth) => linksOf(this.#context, { ...this.#item, depth }, found) };
  }

  async #listed(sitemap: Sitemap): Promise<Step> {
    const { url, role } = this.#item;
    const { scope = 'prefix', maxDepth } = this.#site.settings;
    // A sitemap lists pages from all over its host, whichever folder it lies in.
    if (role === 'seed' && scope === 'prefix') await this.#widen(url, 'host');
    if (role !== 'seed' && role !== 'sitemap' && maxDepth !== undefined) return {};
    return { offers: () => listedIn(this.#context, this.#item, sitemap) };
  }

  async #widen(url: string, scope: Scope | undefined): Promise<void> {
    const { admission, history, job } = this.#context;
    if (!admission.widen(this.#site.seed, areasOf(url, scope))) return;
    const { seed, settings, areas } = this.#site;
    await updateSites(history, [seed], (site) =>
      (site.settings.scope ?? 'prefix') === (settings.scope ?? 'prefix')
        ? { ...site, areas: [...site.areas, ...newAreas(site.areas, areas)] }
        : site,
    );
    await job.count(WIDENED);
  }

  #badSitemap(why: string): Step {
    this.#context.tally.warn(`The sitemap ${this.#item.url} could not be read. ${why}`);
    return {};
  }

  #skip(reason: SkipReason): Step {
    this.#context.tally.skipped(this.#item.url, reason);
    return {};
  }

  #seedFailed(message: string): void {
    const { url, role, site } = this.#item;
    if (role === 'seed')
      this.#context.tally.seedFailed(site, url === site ? message : `It redirects to ${url}. ${message}`);
  }
}

function* chain(...lists: Iterable<Offer>[]): Generator<Offer> {
  for (const list of lists) yield* list;
}
