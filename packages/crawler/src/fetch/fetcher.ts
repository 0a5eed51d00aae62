// What the crawler asks of a way of fetching, such as the HTTP client in `http/`.
import type { Headers } from '@webtable/content/http';
import { isToCome, type PageSummary } from '@webtable/history';
import type { Fault } from './faults.ts';

/** A request that a page makes while it is drawn in a browser. */
export interface ScriptedRequest {
  readonly method: 'GET' | 'HEAD' | 'OPTIONS' | 'POST';
  /** As the browser would send them, with names in lower case. Those that concern the connection are left out. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer;
  /** The origin of the page or frame that asks, or `null`. It decides whether the crawl's credentials go along. */
  readonly initiator: string;
  /** Aborts once the answer is no longer wanted. */
  readonly signal: AbortSignal;
  /** Called when the request has had its turn and is sent. The wait until then is not counted against the page. */
  onSend(): void;
}

export interface FetchRequest {
  readonly url: string;
  /** Those of its site. */
  readonly settings: {
    readonly timeoutMs?: number;
    readonly maxBodyBytes?: number;
    readonly userAgent?: string;
    readonly connectTo?: readonly string[];
    readonly headers?: Readonly<Record<string, string>>;
  };
  /** The stored headers of the version in force, to ask whether it still is. */
  readonly validators?: Headers;
  /** Keeps this much of the body and drops the rest, in place of the size limit. */
  readonly firstBytes?: number;
  /** Without it, the request is the crawler's own GET. */
  readonly scripted?: ScriptedRequest;
}

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Buffer;
  /** The `Cookie` header of the request. */
  readonly sentCookie: string | undefined;
}

export interface FetchResult {
  readonly result: Answer | Fault;
  /** The answer counts against the bounds on memory until this is called. Only the first call has an effect. */
  release(): void;
}

export interface Fetcher {
  /**
   * Makes one request, and follows no redirect. A failure is a result. It rejects only if the crawl is stopped, or if
   * the signal of a scripted request aborts.
   */
  fetch(request: FetchRequest): Promise<FetchResult>;
}

/** The stored headers that make a request conditional, if it may be. */
export function validatorsOf(summary: PageSummary | undefined, now: number): Headers | undefined {
  // A 304 would vouch for the version in force now, which is not the one that a visit dated ahead has seen.
  return summary && !isToCome(summary.lastVisit, now) ? summary.headers : undefined;
}

export const DEFAULT_AGENT = 'Webtable/0.1.0';

/** The names that robots rules may know this agent by, in lower case, the likeliest first. */
export function agentNames(userAgent: string = DEFAULT_AGENT): string[] {
  // A crawler that looks like a browser gives its own name after "compatible".
  const [, name = ''] = /compatible; *([a-z_-]+)/i.exec(userAgent) ?? /^([a-z_-]+)/i.exec(userAgent) ?? [];
  return [...new Set([name.toLowerCase(), 'webtable'])].filter(Boolean);
}
