import { type Headers, header } from '@webtable/content/http';
import { BoundedCache } from '../../bounded-cache.ts';
import { Fault } from '../faults.ts';
import { unlessAborted } from '../http/deadline.ts';
import type { Answerer, PageRequest, PageResponse, ResourceType } from './drawing.ts';
import { limits } from './limits.ts';

/** Data is never shared, since that is where a page's content lies. */
const SHARED_TYPES: ReadonlySet<ResourceType> = new Set(['script', 'style', 'font', 'image']);
const SHARED_STATUSES = new Set([200, 301, 308, 404, 410]);

interface Entry {
  /** Undefined if each page has to ask for itself. */
  readonly response: PageResponse | undefined;
  /** What the request had for the headers that the response varies by. */
  readonly variant: string;
  readonly time: number;
}

interface Underway {
  readonly done: Promise<unknown>;
  readonly sent: Promise<void>;
}

const listed = (headers: Headers, wanted: string): string[] =>
  headers.flatMap(([name, value]) => (name === wanted ? value.toLowerCase().split(',') : [])).map((one) => one.trim());

const variantOf = ({ headers }: PageRequest, response: PageResponse): string =>
  JSON.stringify(listed(response.headers, 'vary').map((name) => headers[name]));

function isShareable({ status, headers, body }: PageResponse): boolean {
  const control = listed(headers, 'cache-control');
  if (!SHARED_STATUSES.has(status) || body.length > limits.cachedBodyBytes || control.includes('no-store'))
    return false;
  // The fetcher adds cookies of its own, which cannot be compared here.
  if (listed(headers, 'vary').some((name) => name === '*' || name === 'cookie')) return false;
  if (control.some((one) => /^max-age=0*[1-9]/.test(one)) && !control.includes('no-cache')) return true;
  if (control.includes('private') || header(headers, 'set-cookie') !== undefined) return false;
  // Many servers ask for every file to be checked again. What has no validator to check it by is made anew each time.
  const isFile = (header(headers, 'etag') ?? header(headers, 'last-modified')) !== undefined;
  return isFile || !control.some((one) => one === 'no-cache' || one === 'max-age=0');
}

/**
 * Lets one crawl fetch the scripts, styles, fonts and images that its pages share only once.
 *
 * @example
 * const cache = new ResourceCache((url) => credentials.has(url));
 * await browser.draw({ url, document, answer: (request) => cache.answer(request, fetchPolitely) });
 */
export class ResourceCache {
  readonly #hasLogin: (url: string) => boolean;
  readonly #entries: BoundedCache<Entry>;
  readonly #underway = new Map<string, Underway>();

  /** What comes from an origin that `hasLogin` is shared only between the pages of one origin. */
  constructor(hasLogin: (url: string) => boolean, capacityBytes: number = limits.cacheBytes) {
    this.#hasLogin = hasLogin;
    this.#entries = new BoundedCache(capacityBytes);
  }

  /** Requests share an answer only within one `scope`. Sites whose settings alter their requests need one each. */
  async answer(request: PageRequest, fetch: Answerer, scope = ''): ReturnType<Answerer> {
    const { url, method, type, headers, initiator, signal } = request;
    if (method !== 'GET' || !SHARED_TYPES.has(type)) return fetch(request);
    const audience = new URL(url).origin === initiator || this.#hasLogin(url) ? initiator : '';
    // Servers often echo the origin for CORS, and do not say that they vary by it.
    const key = JSON.stringify([scope, url, audience, headers.origin, headers['user-agent']]);
    // If the page that asked first has gone meanwhile, the next one asks.
    for (let other = this.#underway.get(key); other; other = this.#underway.get(key)) {
      void other.sent.then(() => request.onSend());
      if ((await unlessAborted(other.done, signal)) === 'failed') return fetch(request);
    }
    const entry = this.#entries.get(key);
    if (!entry || performance.now() - entry.time > limits.cachedMs) return this.#fetch(key, request, fetch);
    return entry.response && variantOf(request, entry.response) === entry.variant ? entry.response : fetch(request);
  }

  #fetch(key: string, request: PageRequest, fetch: Answerer): ReturnType<Answerer> {
    let tellOthers: () => void;
    const sent = new Promise<void>((resolve) => {
      tellOthers = resolve;
    });
    const onSend = (): void => {
      request.onSend();
      tellOthers();
    };
    const result = fetch({ ...request, onSend });
    const done = result
      .then(
        (response) => (!response || response instanceof Fault ? 'failed' : this.#keep(key, request, response)),
        () => 'dropped',
      )
      .finally(() => this.#underway.delete(key));
    this.#underway.set(key, { done, sent });
    return result;
  }

  #keep(key: string, request: PageRequest, served: PageResponse): 'failed' | 'kept' {
    // A server in trouble may do better for the next page.
    if (served.status === 429 || served.status >= 500) return 'failed';
    const headers = served.headers.filter(([name]) => name !== 'set-cookie');
    const response = isShareable(served) ? { status: served.status, headers, body: served.body } : undefined;
    const bytes = key.length + (response ? response.body.length + JSON.stringify(headers).length : 0) + 500;
    this.#entries.set(key, { response, variant: variantOf(request, served), time: performance.now() }, bytes);
    return 'kept';
  }
}
