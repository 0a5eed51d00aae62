import { BoundedCache } from '../bounded-cache.ts';
import { Fault } from '../fetch/faults.ts';
import type { Answer } from '../fetch/fetcher.ts';
import type { Context } from '../pipeline/context.ts';
import { limits } from './limits.ts';
import { responseSince } from './stored-response.ts';

/** The pages that routes are drawn from. Each is fetched once for a crawl, however many routes it has. */
export class Shells {
  readonly #context: Context;
  readonly #known = new BoundedCache<Promise<Answer | Fault> | undefined>(limits.shellCacheBytes);

  constructor(context: Context) {
    this.#context = context;
  }

  /** `url` has no route. `fetch` is called unless the crawl has visited that page already. */
  async get(url: string, fetch: () => Promise<Answer | Fault>): Promise<Answer | Fault> {
    const known = this.#known.get(url);
    if (known) return known;
    const { history, job } = this.#context;
    const asked = responseSince(history, url, job.began).then((stored) =>
      stored ? { ...stored, sentCookie: undefined } : fetch(),
    );
    this.#known.set(url, asked, url.length);
    const result = await asked;
    // A server in trouble may do better for the next route.
    if (result instanceof Fault || result.status >= 500) this.#known.set(url, undefined);
    else this.#known.set(url, asked, url.length + result.body.length);
    return result;
  }
}
