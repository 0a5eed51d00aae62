import type { Browser } from '../fetch/browser/index.ts';
import type { Rendering } from '../sites/rendering.ts';
import type { StoredSite } from '../sites/settings.ts';

interface Shared {
  readonly path: string;
  readonly opened: Promise<Browser>;
  users: number;
}

/** By executable. The crawls of one process share a browser, since each takes hundreds of megabytes. */
const running = new Map<string, Shared>();

/** One crawl's use of a browser, which is started only if its sites need one. It must be released. */
export class BrowserLoan {
  browser: Browser | undefined;
  readonly #executable: string | undefined;
  readonly #checkedSelectors = new Set<string>();
  #shared: Shared | undefined;

  constructor(executable: string | undefined) {
    this.#executable = executable;
  }

  /** Whether these sites can be crawled without a call of `prepareFor`. */
  serves(sites: readonly StoredSite[]): boolean {
    return sites.every(
      ({ settings: { render, waitFor } }) =>
        !render || (this.browser !== undefined && (!waitFor || this.#checkedSelectors.has(waitFor))),
    );
  }

  /** Throws `NOT_FOUND` if there is no browser, `UNAVAILABLE` if it does not start, or `INVALID_ARGUMENT` for a selector. */
  async prepareFor(sites: readonly Pick<StoredSite, 'settings'>[]): Promise<void> {
    this.browser ??= await this.#open();
    for (const { settings } of sites) {
      if (!settings.waitFor || this.#checkedSelectors.has(settings.waitFor)) continue;
      await this.browser.checkSelector(settings.waitFor);
      this.#checkedSelectors.add(settings.waitFor);
    }
  }

  /** The browser closes once no crawl uses it. */
  async release(): Promise<void> {
    const shared = this.#shared;
    if (!shared || --shared.users > 0) return;
    running.delete(shared.path);
    await (await shared.opened.catch(() => undefined))?.close();
  }

  async #open(): Promise<Browser> {
    const { Browser, findBrowser } = await import('../fetch/browser/index.ts');
    const path = findBrowser(this.#executable ? { ...process.env, WEBTABLE_BROWSER: this.#executable } : process.env);
    this.#shared = running.get(path) ?? { path, opened: Browser.open({ executable: path }), users: 0 };
    running.set(path, this.#shared);
    this.#shared.users++;
    return this.#shared.opened;
  }
}

/** Throws what a crawl with these settings would for its browser, which it starts and closes again. */
export async function checkBrowser(settings: Rendering, executable?: string): Promise<void> {
  const loan = new BrowserLoan(executable);
  await loan.prepareFor([{ settings }]).finally(() => loan.release());
}
