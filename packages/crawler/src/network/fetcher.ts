import { decodeChunks, type Headers, header } from '@webtable/history';
import { defaults, limits } from '../limits.ts';
import { Permits } from '../politeness/permits.ts';
import type { StoredSettings } from '../sites/settings.ts';
import { DEFAULT_AGENT } from './agent.ts';
import type { Connections } from './connections.ts';
import type { Credentials } from './credentials.ts';
import { Deadline } from './deadline.ts';
import { Exchange } from './exchange.ts';
import { Fault, faultOf } from './faults.ts';

export interface Fetch {
  readonly url: string;
  readonly settings: StoredSettings;
  /** The stored headers of the version in force, to ask whether it still is. */
  readonly validators?: Headers;
  /** Keeps this much of the body and drops the rest, in place of the size limit. */
  readonly firstBytes?: number;
}

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Buffer;
}

/** A stored header may have come from an archive, and hold what no request can. */
function sendable(headers: Headers | undefined, name: string): string | undefined {
  return /^[ -~\x80-\xff]{1,1000}$/.exec(header(headers, name) ?? '')?.[0];
}

/** Makes single requests, within bounds of time and memory. It follows no redirect. */
export class Fetcher {
  readonly #connections: Connections;
  readonly #credentials: Credentials;
  readonly #signal: AbortSignal;
  readonly #largeBodies = new Permits(limits.largeBodies);

  constructor(connections: Connections, credentials: Credentials, signal: AbortSignal) {
    this.#connections = connections;
    this.#credentials = credentials;
    this.#signal = signal;
  }

  /** The body counts against the bound on memory until `use` is done. Rejects only if the crawl is stopped, or `use` does. */
  async fetch<T>(request: Fetch, use: (result: Answer | Fault) => Promise<T>): Promise<T> {
    const url = new URL(request.url);
    const exchange = new Exchange();
    const deadline = new Deadline(request.settings.timeoutMs ?? defaults.timeoutMs, this.#signal, exchange);
    let large = false;
    let answered = false;
    let result: Answer | Fault;
    try {
      this.#send(url, request, exchange).catch((error: Error) => exchange.abort(error));
      const { status, headers } = await exchange.head;
      this.#credentials.remember(url, headers);
      answered = true;
      const maxBytes = request.firstBytes ?? request.settings.maxBodyBytes ?? defaults.maxBodyBytes;
      const tooLarge = (): Fault => new Fault('too-large', `The body is larger than the limit of ${maxBytes} bytes.`);
      const encoding = header(headers, 'content-encoding');
      // These end with their headers, whatever length those state.
      const bodiless = status === 204 || status === 304;
      if (!request.firstBytes && !encoding && !bodiless && Number(header(headers, 'content-length')) > maxBytes)
        throw tooLarge();
      const parts: Buffer[] = [];
      let size = 0;
      for await (const part of bodiless ? [] : decodeChunks(exchange, encoding)) {
        parts.push(part);
        size += part.length;
        if (size > maxBytes && request.firstBytes) break;
        if (size > maxBytes) throw tooLarge();
        if (size > limits.largeBodyBytes && !large)
          large = await deadline.pausedFor(this.#largeBodies.take().then(() => true));
      }
      result = { status, headers, body: Buffer.concat(parts, Math.min(size, maxBytes)) };
      // This call lasts until the page is stored.
      parts.length = 0;
    } catch (error) {
      result = faultOf(error, url.host, answered);
    }
    deadline.end();
    exchange.leave();
    try {
      this.#signal.throwIfAborted();
      return await use(result);
    } finally {
      if (large) this.#largeBodies.give();
    }
  }

  async #send(url: URL, { settings, validators }: Fetch, exchange: Exchange): Promise<void> {
    const dispatcher = await this.#connections.dispatcherFor(url, settings.connectTo);
    const headers = {
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': 'gzip, deflate, br',
      'user-agent': settings.userAgent ?? DEFAULT_AGENT,
      'if-none-match': sendable(validators, 'etag'),
      'if-modified-since': sendable(validators, 'last-modified'),
      ...settings.headers,
      ...this.#credentials.headersFor(url),
    };
    const { origin, href } = url;
    dispatcher.dispatch({ origin, path: href.slice(origin.length), method: 'GET', headers }, exchange);
  }
}
