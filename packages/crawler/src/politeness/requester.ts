import { setTimeout as sleep } from 'node:timers/promises';
import { formatAge, type Headers, header, parseHttpDate } from '@webtable/history';
import { Fault } from '../fetch/faults.ts';
import type { Answer, Fetcher, FetchRequest } from '../fetch/http/http-fetcher.ts';
import { limits } from '../limits.ts';
import type { Tally } from '../tally.ts';
import type { Host } from './host.ts';

type Result = Answer | Fault;

/** How often a request is made in all, by the status or fault that it meets. Anything else is final. */
const ATTEMPTS: Readonly<Record<string, number>> = {
  408: 2,
  429: 5,
  500: 2,
  502: 3,
  503: 3,
  504: 3,
  timeout: 2,
  dns: 2,
  refused: 2,
  connection: 3,
  'cut-off': 2,
  'local-fault': 3,
};
/** What a host that is down gives, as opposed to a page that is broken. */
const HOST_TROUBLE = new Set<string | number>([429, 502, 503, 504, 'timeout', 'dns', 'refused', 'connection', 'tls']);

const kindOf = (result: Result): string | number => (result instanceof Fault ? result.code : result.status);
const isThrottle = (result: Result): boolean => kindOf(result) === 429 || kindOf(result) === 503;
const describe = (result: Result): string =>
  result instanceof Fault ? result.message : `The server answered ${result.status}.`;

/** A date is measured against the server's own clock, which may differ from ours. */
export function retryAfterMs(headers: Headers, nowMs: number = Date.now()): number | undefined {
  const value = header(headers, 'retry-after')?.trim() ?? '';
  const ms = /^\d+(?:\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : parseHttpDate(value) - (parseHttpDate(header(headers, 'date') ?? '') || nowMs);
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.ceil(ms));
}

/** Makes requests in a host's turn, repeats those that may yet pass, and gives up on a host that is down. */
export class Requester {
  readonly #fetcher: Fetcher;
  readonly #tally: Tally;
  readonly #signal: AbortSignal;
  readonly #checkLease: () => void;

  /** `checkLease` throws if this process has lost its hosts. */
  constructor(fetcher: Fetcher, tally: Tally, signal: AbortSignal, checkLease: () => void) {
    this.#checkLease = checkLease;
    this.#fetcher = fetcher;
    this.#tally = tally;
    this.#signal = signal;
  }

  /** Calls `use` once, with the last attempt's result, and while the request still holds its slot. */
  async request<T>(host: Host, request: FetchRequest, use: (result: Result) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const step = await this.#attempt(host, request, async (result, answered) => {
        const waitMs = this.#waitAfter(host, request.url, result, attempt);
        // A host in trouble is sent no more until its failure has been counted.
        if (!HOST_TROUBLE.has(kindOf(result))) answered();
        if (waitMs === undefined)
          return {
            value: await use(result),
            trouble: HOST_TROUBLE.has(kindOf(result)) ? describe(result) : undefined,
            throttled: isThrottle(result),
          };
        this.#tally.emit({ type: 'retry', url: request.url, message: describe(result), waitMs });
        return waitMs;
      });
      if (typeof step === 'number') {
        await sleep(step, undefined, { signal: this.#signal });
        continue;
      }
      if (step.trouble && ++host.failures === limits.deadHostFailures) {
        if (!step.throttled && (await this.#answers(host, request))) host.recover();
        else this.#giveUp(host, `${limits.deadHostFailures} URLs in a row failed. ${step.trouble}`);
      }
      return step.value;
    }
  }

  async #attempt<T>(
    host: Host,
    request: FetchRequest,
    use: (result: Result, answered: () => void) => Promise<T>,
  ): Promise<T> {
    const turn = await host.takeTurn();
    try {
      this.#checkLease();
      if (!turn) return await use(host.dead ? new Fault('dead-host', host.dead) : (host.outOfReach as Fault), () => {});
      return await this.#fetcher.fetch(request, (result) => use(result, turn.answered));
    } finally {
      turn?.release();
    }
  }

  /** Sets the host's pace by a result, and returns how long to wait before another attempt, if there is to be one. */
  #waitAfter(host: Host, url: string, result: Result, attempt: number): number | undefined {
    const again = attempt < (ATTEMPTS[kindOf(result)] ?? 1) && !host.outOfReach;
    if (kindOf(result) !== 'local-fault') host.localFaults = 0;
    else if (!again && ++host.localFaults >= limits.deadHostFailures) host.outOfReach = result as Fault;
    if (result instanceof Fault || !isThrottle(result)) {
      if (!(result instanceof Fault || HOST_TROUBLE.has(result.status))) host.recover();
      return again ? limits.retryMs * 3 ** (attempt - 1) : undefined;
    }
    const waitMs = retryAfterMs(result.headers) ?? (again ? limits.retryMs * 2 ** attempt : 0);
    if (waitMs > limits.retryAfterMs)
      this.#giveUp(host, `At ${url} it asked for a wait of more than ${formatAge(limits.retryAfterMs)}.`);
    else host.backOff(waitMs);
    return again && !host.dead ? waitMs : undefined;
  }

  /** Tells a host that is down from one with a run of broken pages. */
  #answers(host: Host, { url, settings }: FetchRequest): Promise<boolean> {
    const probe = { url: new URL('/robots.txt', url).href, settings, firstBytes: 1 };
    return this.#attempt(host, probe, async (result) => !HOST_TROUBLE.has(kindOf(result)));
  }

  #giveUp(host: Host, why: string): void {
    if (host.dead) return;
    const message = `Gave up on ${host.name} for this crawl. ${why}`;
    host.giveUp(message);
    this.#tally.hostDied(host.name, message);
  }
}
