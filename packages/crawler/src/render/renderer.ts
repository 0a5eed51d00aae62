// The step between a page's fetch and its record, on a site that is rendered: whether to draw it, and what came of that.
import { type Analysis, analyse, analyserName, bodyDigest, kindOf, type Rules, resolveUrl } from '@webtable/content';
import { header, isSuccess } from '@webtable/content/http';
import { pageKey, routeOf } from '@webtable/engine/web';
import type { Version } from '@webtable/history';
import type { Answerer, Drawing, PageResponse } from '../fetch/browser/drawing.ts';
import type { Browser } from '../fetch/browser/index.ts';
import type { Answer } from '../fetch/fetcher.ts';
import { Permits } from '../permits.ts';
import type { Context, Drawn, Rendering, Target } from '../pipeline/context.ts';
import { unlessLost } from '../scripted/empty-pages.ts';
import { type Markup, surveyMarkup } from '../scripted/markup.ts';
import type { PageNote, RenderingTable } from '../scripted/table.ts';
import { domainOf } from '../sites/scope.ts';
import { additionOf, digestOf, lengthOf, mayBeBanner } from './additions.ts';
import { limits } from './limits.ts';
import { type Finding, type Kind, Needs } from './needs.ts';
import { loadsOf, type Network, Resources } from './resources.ts';
import { Shells } from './shells.ts';
import { storedResponse } from './stored-response.ts';
import { trustIn } from './trust.ts';

/** A page that could be drawn. */
interface Candidate {
  readonly target: Target;
  readonly document: PageResponse;
  readonly version: Version | undefined;
  readonly note: PageNote | undefined;
  readonly markup: Markup;
  readonly kind: Kind;
  readonly rules: Rules;
}

const HTML = 'text/html; charset=utf-8';
/** Many servers call whatever a script prints HTML. */
const DATA = /^(?:\xef\xbb\xbf)?\s*(?:[[{]|(?:<\?xml[^>]*>\s*)?<(?:rss|feed|urlset|sitemapindex)\b)/;

const isPage = ({ status, headers, body }: PageResponse): boolean =>
  isSuccess(status) &&
  body.length > 0 &&
  kindOf(header(headers, 'content-type') ?? '', body) === 'html' &&
  !DATA.test(body.toString('latin1', 0, 200));

/** What stands for a page whose script goes elsewhere. Replay and the crawl then follow it as any other refresh. */
function refreshTo(url: string): Buffer {
  const escaped = url.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const head = `<meta http-equiv="refresh" content="0; url=${escaped}">`;
  return Buffer.from(
    `<!DOCTYPE html><html><head>${head}</head><body><a href="${escaped}">${escaped}</a></body></html>`,
  );
}

/** What a page asks its own site for may differ later, though it is the same on every page now. */
function loadsOwnData(url: string, { requests }: Drawing): boolean {
  const domain = domainOf(new URL(url).hostname);
  return requests.some((made) => made.type === 'data' && domainOf(new URL(made.url).hostname) === domain);
}

export class Renderer implements Rendering {
  readonly underWay = new Permits(limits.pagesUnderWay);
  readonly shells: Shells;
  readonly #context: Context;
  readonly #browser: Browser;
  readonly #table: RenderingTable;
  readonly #needs: Needs;
  readonly #resources: Resources;

  constructor(context: Context, browser: Browser, table: RenderingTable, network: Network) {
    this.#context = context;
    this.#browser = browser;
    this.#table = table;
    this.#needs = new Needs(table);
    this.#resources = new Resources(context, network);
    this.shells = new Shells(context);
  }

  mayDraw(answer: Answer): boolean {
    return answer.status === 304 || isPage(answer);
  }

  async draw(target: Target, answer: Answer): Promise<Drawn | undefined> {
    const page = await this.#candidate(target, answer);
    if (!page) return undefined;
    const { note, markup, kind, version } = page;
    const { url, site } = target.item;
    if (target.site.settings.render === 'all' || routeOf(url) || (await this.#wantsScreenshot(page)))
      return this.#drawAndJudge(page, true);
    // A drawing that has no note was imported, and nothing says whether its page needs one.
    if (markup.looksEmpty || (note ? note.needed : version?.drawn)) return this.#drawAndJudge(page, true);
    if (markup.scripts.length === 0) return undefined;
    const isFresh =
      note?.analyser === analyserName(page.rules) &&
      this.#context.history.clock.now() - note.time < limits.probeAgainMs * 1000;
    // Its scripts have changed if its kind is new.
    return this.#needs.ifWanted(site, kind, kind.isNew || !isFresh, (isProbe) => this.#drawAndJudge(page, !isProbe));
  }

  async #candidate(target: Target, answer: Answer): Promise<Candidate | undefined> {
    const { history } = this.#context;
    const { url } = target.item;
    const key = pageKey(url);
    const version = target.summary && (await history.pages.exact.version(url));
    let document: PageResponse | undefined = answer;
    if (answer.status === 304) {
      const stored = version?.kind === 'html' ? await storedResponse(history, url, version) : undefined;
      const cookies = answer.headers.filter(([name]) => name === 'set-cookie');
      document = stored && { ...stored, headers: [...stored.headers, ...cookies] };
    }
    if (!document || !isPage(document)) return undefined;
    const [rules, markup] = [await history.sites.rulesFor(key), surveyMarkup(document.body)];
    const [note, kind] = await Promise.all([
      this.#table.value(key, 'page', ''),
      this.#needs.kindOf(url, markup, analyserName(rules)),
    ]);
    return { target, document, version, note, markup, kind, rules };
  }

  async #wantsScreenshot({ target: { item, site }, version, document }: Candidate): Promise<boolean> {
    if (!site.settings.screenshots) return false;
    if (version?.digest !== bodyDigest(document.body)) return true;
    return !(await this.#context.history.pages.exact.screenshot(item.url, version));
  }

  /** A drawing that is not `required` is stored only if it adds to the page, or if the page's last one did. */
  async #drawAndJudge(page: Candidate, required: boolean): Promise<Drawn | undefined> {
    const { history, tally } = this.#context;
    const { target, document, version, note, markup, rules } = page;
    const { url } = target.item;
    const drawing = await this.#drawOrFollow(target, document);
    tally.drawn++;
    if (typeof drawing === 'string') {
      await this.#learn(page, 'needed', []);
      return { drawn: { html: refreshTo(drawing) }, goesTo: drawing };
    }
    if (drawing.html === undefined) return { drawError: drawing.problems[0]?.message };

    const html = Buffer.from(drawing.html);
    const served = await analyse(
      { url, type: header(document.headers, 'content-type') ?? '', body: document.body },
      rules,
    );
    const drawn = await analyse({ url, type: HTML, body: html, role: 'drawn' }, rules);
    const addition = additionOf(drawn, served);
    const whole = (analysis: Analysis): number => lengthOf(analysis.wholeLines ?? analysis.lines);
    const { refusal, doubt, isInconclusive, problems } = trustIn({
      ...{ url, drawing, drawn, looksEmpty: markup.looksEmpty, excluded: target.site.excluded },
      earlier: version?.drawn ? await history.pages.exact.read(url, version).catch(unlessLost) : undefined,
      usualProblems: note?.problems ?? [],
      added: Math.max(lengthOf([...(addition?.words ?? []), ...(addition?.links ?? [])]), whole(drawn) - whole(served)),
      failures: target.summary?.failures ?? 0,
    });
    if (refusal) return { drawError: refusal, links: drawn.outlinks.links };

    const banner = addition && !loadsOwnData(url, drawing) && mayBeBanner(addition) && { banner: digestOf(addition) };
    if (addition || !isInconclusive) await this.#learn(page, addition ? banner || 'needed' : 'nothing', problems);
    if (doubt) tally.drawProblem(url, doubt, 'may be incomplete');
    if (!required && !addition && !version?.drawn) return undefined;
    await this.#resources.storeData(target, drawing);
    return { drawn: { html, screenshot: drawing.screenshot, loads: loadsOf(drawing) } };
  }

  async #learn(
    { target, kind, note, markup, rules }: Candidate,
    finding: Finding,
    problems: readonly string[],
  ): Promise<void> {
    // A page that looks empty is drawn in any case, and says nothing of those that do not.
    if (!markup.looksEmpty) await this.#needs.learn(kind, finding);
    const needed = finding !== 'nothing' || Boolean(note?.needed);
    const learnt = { time: this.#context.history.clock.now(), analyser: analyserName(rules), needed, problems };
    await this.#table.put(pageKey(target.item.url), { page: { '': learnt } });
  }

  /** If a script goes to another page, it resolves to that URL, which is not fetched here. */
  async #drawOrFollow(target: Target, document: PageResponse): Promise<Drawing | string> {
    const { url } = target.item;
    const { waitFor, screenshots: screenshot, timeoutMs, headers, userAgent } = target.site.settings;
    const crawl = this.#context.signal;
    const controller = new AbortController();
    const stop = (): void => controller.abort(crawl.reason);
    let goesTo: string | undefined;
    const answer: Answerer = async (request) => {
      const to = request.type === 'document' ? resolveUrl(request.url, url) : undefined;
      if (request.type === 'document' && (!to || request.method !== 'GET')) return undefined;
      if (!to || target.site.clean(to) === url.split('#', 1)[0]) return this.#resources.answer(target, request);
      goesTo = target.site.clean(to) + routeOf(request.url + (request.fragment ?? ''));
      controller.abort();
      return undefined;
    };
    crawl.throwIfAborted();
    crawl.addEventListener('abort', stop);
    try {
      const options = { url, document, answer, waitFor, screenshot, timeoutMs, signal: controller.signal };
      return await this.#browser.draw({ ...options, userAgent: headers?.['user-agent'] ?? userAgent });
    } catch (error) {
      if (goesTo === undefined || crawl.aborted) throw error;
      return goesTo;
    } finally {
      crawl.removeEventListener('abort', stop);
    }
  }
}
