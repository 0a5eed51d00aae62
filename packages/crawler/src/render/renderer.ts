// The step between a page's fetch and its record, on a site that is rendered: whether to draw it, and what came of that.
import { type Analysis, analyse, analyserName, bodyDigest, kindOf, type Rules, resolveUrl } from '@webtable/content';
import { header, isSuccess } from '@webtable/content/http';
import { normaliseUrl, pageKey, pageUrl, routeOf } from '@webtable/engine/web';
import type { Version } from '@webtable/history';
import type { Answerer, Drawing, DrawOptions, PageResponse } from '../fetch/browser/drawing.ts';
import type { Browser } from '../fetch/browser/index.ts';
import type { Answer } from '../fetch/fetcher.ts';
import { Permits } from '../permits.ts';
import type { Context, Drawn, Rendering, Target } from '../pipeline/context.ts';
import { unlessLost } from '../scripted/empty-pages.ts';
import { type Markup, surveyMarkup } from '../scripted/markup.ts';
import type { PageNote, RenderingTable } from '../scripted/table.ts';
import { additionOf, lengthOf } from './additions.ts';
import { findingOf } from './finding.ts';
import { limits } from './limits.ts';
import { type Kind, Needs } from './needs.ts';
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
  /** Its `inputs`, if it has been passed over since its last drawing. */
  readonly passed: string | undefined;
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

/** The route that a route has replaced itself with, if it has. A query may only say where the page is scrolled to. */
function otherRoute(url: string, endedAt: string): string | undefined {
  const path = (of: string): string => routeOf(of).split('?', 1)[0] as string;
  const isOther = routeOf(url) && normaliseUrl(endedAt) === normaliseUrl(url) && path(endedAt) !== path(url);
  return isOther ? pageUrl(endedAt) : undefined;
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
    this.#needs = new Needs(table, context.job.began);
    this.#resources = new Resources(context, network);
    this.shells = new Shells(context);
  }

  mayDraw(answer: Answer): boolean {
    return answer.status === 304 || isPage(answer);
  }

  async draw(target: Target, answer: Answer): Promise<Drawn | undefined> {
    const page = await this.#candidate(target, answer);
    if (!page) return undefined;
    const { note, passed, markup, kind, version } = page;
    const { url, site } = target.item;
    const draw = (): Promise<Drawn> => this.#drawAndJudge(page);
    if (target.site.settings.render === 'all' || routeOf(url) || (await this.#wantsScreenshot(page))) return draw();
    // A drawing that has no note was imported, and nothing says whether its page needs one.
    if (markup.looksEmpty || (note ? note.needed : version?.drawn)) return draw();
    const inputs = passed ?? note?.inputs ?? markup.inputs;
    const hasChanged = inputs !== markup.inputs || (await this.#hasNewerScript(page));
    const drawnAt = note?.analyser === analyserName(page.rules) ? note.time : undefined;
    const drawn =
      markup.scripts.length > 0 ? await this.#needs.ifWanted({ site, kind, drawnAt, hasChanged }, draw) : undefined;
    if (!drawn && passed === undefined) await this.#table.put(pageKey(url), { passed: { '': inputs } });
    return drawn;
  }

  /** Whether a script file has a version from after the page was last drawn. Files are fetched as assets in each crawl. */
  async #hasNewerScript({ target: { item }, markup, note }: Candidate): Promise<boolean> {
    const files = note ? markup.scripts.filter((script) => !/[\s(]/.test(script)).slice(0, limits.scriptsWatched) : [];
    for (const url of files.flatMap((file) => resolveUrl(file, item.url) ?? []))
      if (((await this.#context.history.pages.exact.version(url))?.time ?? 0) > (note?.time ?? 0)) return true;
    return false;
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
    const [passed, note, kind] = await Promise.all([
      this.#table.value(key, 'passed', ''),
      this.#table.value(key, 'page', ''),
      this.#needs.kindOf(url, markup, analyserName(rules)),
    ]);
    return { target, document, version, note, passed, markup, kind, rules };
  }

  async #wantsScreenshot({ target: { item, site }, version, document }: Candidate): Promise<boolean> {
    if (!site.settings.screenshots) return false;
    if (version?.digest !== bodyDigest(document.body)) return true;
    return !(await this.#context.history.pages.exact.screenshot(item.url, version));
  }

  async #drawAndJudge(page: Candidate): Promise<Drawn> {
    const { history, tally } = this.#context;
    const { target, document, version, note, markup, kind, rules } = page;
    const { url } = target.item;
    const { drawing, goesTo } = await this.#browse(target, document);
    tally.drawn++;
    const html = goesTo ? refreshTo(goesTo) : drawing.html !== undefined && Buffer.from(drawing.html);
    if (!html) return { drawError: drawing.problems[0]?.message };

    const type = header(document.headers, 'content-type') ?? '';
    const served = await analyse({ url, type, body: document.body }, rules);
    const drawn = await analyse({ url, type: HTML, body: html, role: 'drawn' }, rules);
    const addition = additionOf(drawn, served);
    const whole = (analysis: Analysis): number => lengthOf(analysis.wholeLines ?? analysis.lines);
    const { refusal, doubt, isInconclusive, problems } = trustIn({
      ...{ url, drawing, drawn, looksEmpty: markup.looksEmpty, excluded: target.site.excluded },
      earlier: await this.#earlierReading(page),
      isEdited: await this.#isEdited(page, served),
      usualProblems: note?.problems ?? [],
      added: Math.max(lengthOf([...(addition?.words ?? []), ...(addition?.links ?? [])]), whole(drawn) - whole(served)),
      failures: target.summary?.failures ?? 0,
    });
    if (refusal && goesTo) return { drawError: `Its script went to ${goesTo}. ${refusal}` };
    if (refusal) return { drawError: refusal, links: drawn.outlinks.links };
    if (doubt) tally.drawProblem(url, doubt, 'may be incomplete');

    const { ofKind, isPageNeeded } = findingOf(url, drawing, addition);
    // The banner that all of its kind gain was there before, and is no news.
    const isNews = addition !== undefined && (typeof ofKind === 'string' || ofKind.banner !== kind.note.banner);
    const wasPassedOver = page.passed !== undefined && !version?.drawn && isNews;
    // A page that looks empty is drawn in any case, and says nothing of those that do not.
    if (!markup.looksEmpty && (addition || !isInconclusive)) await this.#needs.learn(kind, goesTo ? 'needed' : ofKind);
    await this.#resources.storeData(target, drawing);
    const needed = isPageNeeded || Boolean(note?.needed);
    const learnt = {
      time: history.clock.now(),
      analyser: analyserName(rules),
      inputs: markup.inputs,
      needed,
      problems,
    };
    const remember = (): Promise<unknown> =>
      this.#table.mutate(pageKey(url), { delete: { family: 'passed' }, put: { page: { '': learnt } } });
    const screenshot = goesTo ? undefined : drawing.screenshot;
    return { drawn: { html, screenshot, loads: loadsOf(drawing), wasPassedOver }, goesTo, remember };
  }

  /** What the page was last known to say: its drawing or, if it was taken to need none, its body. */
  async #earlierReading({ target, version, passed }: Candidate): Promise<Analysis | undefined> {
    if (!version || !isSuccess(version.status) || (!version.drawn && passed === undefined)) return undefined;
    return this.#context.history.pages.exact.read(target.item.url, version).catch(unlessLost);
  }

  async #isEdited({ target: { item }, version, document, rules }: Candidate, served: Analysis): Promise<boolean> {
    if (!version || version.digest === bodyDigest(document.body)) return false;
    const body = await this.#context.history.pages.exact.body(item.url, version).catch(unlessLost);
    const old = body && (await analyse({ url: item.url, type: version.type, body }, rules));
    return old?.fingerprint !== served.fingerprint;
  }

  /** If a script goes to another page, the drawing ends there, and that page is not fetched here. */
  async #browse(target: Target, document: PageResponse): Promise<{ drawing: Drawing; goesTo?: string }> {
    const {
      item: { url },
      site: { settings, clean },
    } = target;
    const { waitFor, screenshots: screenshot, timeoutMs, headers, userAgent } = settings;
    let goesTo: string | undefined;
    const endsAt: DrawOptions['endsAt'] = (request) => {
      const to = resolveUrl(request.url, url);
      if (!to || clean(to) === normaliseUrl(url)) return false;
      goesTo ??= clean(to) + routeOf(request.url + (request.fragment ?? ''));
      return true;
    };
    const answer: Answerer = async (request) =>
      request.type === 'document' && request.method !== 'GET' ? undefined : this.#resources.answer(target, request);
    const options = { url, document, answer, endsAt, waitFor, screenshot, timeoutMs, signal: this.#context.signal };
    const drawing = await this.#browser.draw({ ...options, userAgent: headers?.['user-agent'] ?? userAgent });
    return { drawing, goesTo: goesTo ?? (drawing.html === undefined ? undefined : otherRoute(url, drawing.url)) };
  }
}
