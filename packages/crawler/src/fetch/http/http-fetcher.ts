import { decodeChunks, type Headers, header } from '@webtable/content/http';
import { defaults, limits } from '../../limits.ts';
import { Permits } from '../../permits.ts';
import type { Credentials } from '../credentials.ts';
import { Fault, faultOf } from '../faults.ts';
import { type Answer, DEFAULT_AGENT, type Fetcher, type FetchRequest, type FetchResult } from '../fetcher.ts';
import { scriptedHeaders } from '../scripted-headers.ts';
import { type Exchange, isBodiless } from './connection.ts';
import type { Connections } from './connections.ts';
import { Deadline } from './deadline.ts';

/** A stored header may have come from an archive, and hold what no request can. */
function sendable(headers: Headers | undefined, name: string): string | undefined {
  return /^[ -~\x80-\xff]{1,1000}$/.exec(header(headers, name) ?? '')?.[0];
}

/** Every coding of the body, in the order applied. A list may be spread over several lines. */
function encodingOf(headers: Headers): string {
  const listed = (wanted: string): string[] => headers.filter(([name]) => name === wanted).map(([, value]) => value);
  return [...listed('content-encoding'), ...listed('transfer-encoding').filter((value) => value !== 'chunked')].join();
}

/** Fetches with Node's own HTTP client, within bounds of time and memory. */
export class HttpFetcher implements Fetcher {
  readonly #connections: Connections;
  readonly #credentials: Credentials;
  readonly #signal: AbortSignal;
  readonly #largeBodies = new Permits(limits.largeBodies);

  constructor(connections: Connections, credentials: Credentials, signal: AbortSignal) {
    this.#connections = connections;
    this.#credentials = credentials;
    this.#signal = signal;
  }

  async fetch(request: FetchRequest): Promise<FetchResult> {
    const { scripted } = request;
    if (!scripted) return this.#fetch(request, this.#signal);
    // `AbortSignal.any` would leave an entry on the crawl's signal for every request.
    const either = new AbortController();
    const signals = [this.#signal, scripted.signal];
    const abort = (): void => either.abort(signals.find(({ aborted }) => aborted)?.reason);
    for (const signal of signals) signal.throwIfAborted();
    for (const signal of signals) signal.addEventListener('abort', abort);
    try {
      scripted.onSend();
      return await this.#fetch(request, either.signal);
    } finally {
      for (const signal of signals) signal.removeEventListener('abort', abort);
    }
  }

  async #fetch(request: FetchRequest, signal: AbortSignal): Promise<FetchResult> {
    const url = new URL(request.url);
    const { method = 'GET', body, initiator = url.origin } = request.scripted ?? {};
    // A browser sends a preflight without credentials.
    const withCredentials = method !== 'OPTIONS' && this.#credentials.mayUse(initiator, url);
    const { timeoutMs = defaults.timeoutMs, connectTo } = request.settings;
    let exchange: Exchange | undefined;
    let deadline: Deadline | undefined;
    let large = false;
    let answered = false;
    let result: Answer | Fault;
    try {
      const sent = this.#headersFor(request, withCredentials ? this.#credentials.headersFor(url) : {});
      exchange = await this.#connections.send({ method, url, headers: sent, body }, { timeoutMs, signal }, connectTo);
      deadline = new Deadline(timeoutMs, signal, exchange);
      const { status, headers } = await exchange.head;
      if (withCredentials) this.#credentials.remember(url, headers);
      answered = true;
      const maxBytes = request.firstBytes ?? request.settings.maxBodyBytes ?? defaults.maxBodyBytes;
      const tooLarge = (): Fault => new Fault('too-large', `The body is larger than the limit of ${maxBytes} bytes.`);
      const encoding = encodingOf(headers);
      const bodiless = isBodiless(method, status);
      if (!request.firstBytes && !encoding && !bodiless && Number(header(headers, 'content-length')) > maxBytes)
        throw tooLarge();
      const parts: Buffer[] = [];
      let size = 0;
      for await (const part of bodiless ? [] : decodeChunks(exchange, encoding || undefined)) {
        parts.push(part);
        size += part.length;
        if (size > maxBytes && request.firstBytes) break;
        if (size > maxBytes) throw tooLarge();
        if (size > limits.largeBodyBytes && !large)
          large = await deadline.pausedFor(this.#largeBodies.take().then(() => true));
      }
      result = { status, headers, body: Buffer.concat(parts, Math.min(size, maxBytes)), sentCookie: sent.cookie };
    } catch (error) {
      result = faultOf(error, url.host, answered);
    }
    deadline?.end();
    exchange?.leave();
    const release = (): void => {
      if (large) this.#largeBodies.give();
      large = false;
    };
    if (signal.aborted) release();
    signal.throwIfAborted();
    return { result, release };
  }

  #headersFor(
    { settings, validators, scripted }: FetchRequest,
    credentials: Record<string, string>,
  ): Record<string, string> {
    const [etag, modified] = [sendable(validators, 'etag'), sendable(validators, 'last-modified')];
    const own = {
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': 'gzip, deflate, br',
      'user-agent': settings.userAgent ?? DEFAULT_AGENT,
      ...(etag && { 'if-none-match': etag }),
      ...(modified && { 'if-modified-since': modified }),
      ...settings.headers,
      ...credentials,
    };
    return scripted ? scriptedHeaders(scripted, own) : own;
  }
}
