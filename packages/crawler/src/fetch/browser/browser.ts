import { WebtableError } from '@webtable/engine';
import { Permits } from '../../permits.ts';
import { unlessAborted } from '../http/deadline.ts';
import { Chromium } from './chromium/chromium.ts';
import { findBrowser } from './chromium/find.ts';
import { drawPage } from './draw-page.ts';
import type { Drawing, DrawOptions } from './drawing.ts';
import { limits } from './limits.ts';

export interface BrowserOptions {
  /** By default, the one that `findBrowser` finds. */
  readonly executable?: string;
  /** Further pages wait for their turn. */
  readonly pagesAtOnce?: number;
}

/**
 * Draws pages, each with cookies and storage of its own. The browser has no network: all that a page loads comes from
 * the `answer` function that it is drawn with.
 *
 * @example
 * const browser = await Browser.open();
 * const { html, problems } = await browser.draw({ url, document, answer });
 * await browser.close();
 */
export class Browser {
  readonly #executable: string;
  readonly #pagesAtOnce: number;
  readonly #tabs: Permits;
  /** Held while tabs are taken, so that two callers who want them all never get half each. */
  readonly #entrance = new Permits(1);
  #chromium: Promise<Chromium>;
  #drawnSinceLaunch = 0;
  #isClosed = false;

  /** Throws `NOT_FOUND` if there is no browser, and `UNAVAILABLE` if it does not start. It must be closed. */
  static async open({
    executable = findBrowser(),
    pagesAtOnce = limits.pagesAtOnce,
  }: BrowserOptions = {}): Promise<Browser> {
    return new Browser(executable, pagesAtOnce, await Chromium.launch(executable));
  }

  private constructor(executable: string, pagesAtOnce: number, chromium: Chromium) {
    this.#executable = executable;
    this.#pagesAtOnce = pagesAtOnce;
    this.#tabs = new Permits(pagesAtOnce);
    this.#chromium = Promise.resolve(chromium);
  }

  /**
   * Whatever the page does, the result is a drawing. It rejects only if the signal aborts, `answer` rejects, the URL
   * or `waitFor` is not valid (`INVALID_ARGUMENT`), or the browser is `CLOSED` or no longer starts (`UNAVAILABLE`).
   */
  async draw(options: DrawOptions): Promise<Drawing> {
    if (!/^https?:\/\//i.test(options.url) || !URL.canParse(options.url))
      throw new WebtableError('INVALID_ARGUMENT', `${JSON.stringify(options.url)} is not an http or https URL.`);
    const drawing = this.#draw(options);
    return options.signal ? unlessAborted(drawing, options.signal) : drawing;
  }

  /** Throws `INVALID_ARGUMENT` if a page could not be waited for by this selector. */
  async checkSelector(selector: string): Promise<void> {
    const isValid = await this.#withTabs(1, {}, async (chromium) => {
      const { sessionId, close } = await chromium.openTab();
      const expression = `document.querySelector(${JSON.stringify(selector)})`;
      try {
        const asked = chromium.devTools.session(sessionId).send('Runtime.evaluate', { expression });
        return !(await chromium.orKill(asked)).exceptionDetails;
      } finally {
        await close();
        chromium.devTools.end(sessionId);
      }
    });
    if (!isValid)
      throw new WebtableError(
        'INVALID_ARGUMENT',
        `${JSON.stringify(selector)} is not a selector that a browser knows, so no page can be waited for by it.`,
      );
  }

  /** Resolves once no process or file of the browser is left. Drawings under way reject. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#chromium.catch(() => undefined))?.close();
  }

  async #draw(options: DrawOptions): Promise<Drawing> {
    if (++this.#drawnSinceLaunch > limits.pagesPerLaunch) {
      this.#drawnSinceLaunch = 1;
      await this.#withTabs(this.#pagesAtOnce, options, (chromium) => chromium.close());
    }
    const attempt = async (chromium: Chromium): Promise<[Drawing, boolean]> => {
      const drawing = await drawPage(chromium, options);
      this.#checkOpen();
      return [drawing, drawing.html === undefined && !chromium.isRunning];
    };
    const [drawing, lostBrowser] = await this.#withTabs(1, options, attempt);
    // Any of the pages that were open may have brought the browser down. Drawn alone, the others come to no harm.
    return lostBrowser ? (await this.#withTabs(this.#pagesAtOnce, options, attempt))[0] : drawing;
  }

  async #withTabs<T>(
    count: number,
    { signal }: Pick<DrawOptions, 'signal'>,
    work: (chromium: Chromium) => Promise<T>,
  ): Promise<T> {
    await this.#entrance.holding(() => Promise.all(Array.from({ length: count }, () => this.#tabs.take())));
    try {
      signal?.throwIfAborted();
      return await work(await this.#running());
    } finally {
      for (let given = 0; given < count; given++) this.#tabs.give();
    }
  }

  #running(): Promise<Chromium> {
    this.#checkOpen();
    this.#chromium = this.#chromium
      .catch(() => undefined)
      .then(async (last) => {
        if (last?.isRunning) return last;
        await last?.close();
        return Chromium.launch(this.#executable);
      });
    return this.#chromium;
  }

  #checkOpen(): void {
    if (this.#isClosed) throw new WebtableError('CLOSED', 'The browser has been closed.');
  }
}
