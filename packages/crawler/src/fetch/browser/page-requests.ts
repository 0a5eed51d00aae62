import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { Fault } from '../faults.ts';
import { ignore, type Session } from './chromium/devtools.ts';
import type { DrawOptions, DrawProblem, MadeRequest, PageRequest, PageResponse, ResourceType } from './drawing.ts';
import { Failure } from './failure.ts';
import { limits } from './limits.ts';
import type { PageClock } from './page-clock.ts';
import { bodyOf, fulfilment, headersOf, isSendable, leavesTheWeb, type Paused, typeOf } from './paused-request.ts';

interface Entry extends Omit<MadeRequest, 'result'> {
  result: MadeRequest['result'];
  /** It repeats a request that has been answered, so the page does not wait for it. */
  readonly isPoll: boolean;
  sentAt?: number;
}

const FAILURES: Partial<Record<ResourceType, DrawProblem['code']>> = {
  document: 'navigation-failed',
  script: 'script-failed',
  style: 'style-failed',
  data: 'data-failed',
  preflight: 'data-failed',
};

const originOf = (url = ''): string | undefined => (URL.canParse(url) ? new URL(url).origin : undefined);

/** The same for two requests that differ only by a timestamp or a random fraction. */
function pollKey(paused: Paused): string {
  const { method, url } = paused.request;
  const request = `${method} ${url.replace(/(?<=[?&=])(?:1\d{12}|0\.\d{10,})(?=&|$)/g, '')} `;
  return createHash('sha1')
    .update(request)
    .update(bodyOf(paused) ?? '')
    .digest('base64');
}

const madeOf = ({ url, method, body, type, result }: Entry): MadeRequest => ({ url, method, body, type, result });

function problemOf({ url, type, result, isPoll }: Entry): DrawProblem[] {
  const code = FAILURES[type];
  if (!code || isPoll || (typeof result === 'object' && 'status' in result && result.status < 400)) return [];
  if (result === 'unanswered')
    return [{ code: code === 'data-failed' ? 'data-unanswered' : code, url, message: `${url} had not yet answered.` }];
  if (result === 'refused') return [{ code, url, message: `The page asked for ${url}, which was not fetched.` }];
  const why = result instanceof Fault ? result.message : `The server answered ${result.status}.`;
  return [{ code, url, message: `${url} did not load. ${why}` }];
}

/** Answers the requests of one page and its frames, and keeps the list of them. */
export class PageRequests {
  readonly #options: DrawOptions;
  readonly #clock: PageClock;
  readonly #onError: (error: unknown) => void;
  readonly #ended = new AbortController();
  readonly #entries: Entry[] = [];
  readonly #answered = new Set<string>();
  readonly #frameOrigins = new Map<string, string>();
  #hasServedDocument = false;
  #bytes = 0;
  #isOverLimit = false;
  #lastAnswerAt = 0;

  /** `onError` is told if the `answer` function rejects. */
  constructor(options: DrawOptions, clock: PageClock, onError: (error: unknown) => void) {
    this.#options = options;
    this.#clock = clock;
    this.#onError = onError;
    setMaxListeners(0, this.#ended.signal);
  }

  get list(): MadeRequest[] {
    return this.#entries.map(madeOf);
  }

  get problems(): DrawProblem[] {
    const message = `The page asked for more than ${limits.requestsPerPage} files or ${limits.responseBytesPerPage} bytes, and was refused the rest.`;
    return [
      ...(this.#isOverLimit ? [{ code: 'too-many-requests', message } as const] : []),
      ...this.#entries.flatMap((entry) => problemOf(entry).map((problem) => ({ ...problem, request: madeOf(entry) }))),
    ];
  }

  /** How long no request has been under way. Polls never count, and long ones count only if `isPatient`. */
  quietMs(isPatient: boolean): number {
    const now = performance.now();
    const isAwaited = ({ result, isPoll, type, sentAt = now }: Entry): boolean =>
      result === 'unanswered' &&
      !isPoll &&
      (isPatient || ['document', 'script', 'style'].includes(type) || now - sentAt < limits.longPollMs);
    return this.#entries.some(isAwaited) ? 0 : now - this.#lastAnswerAt;
  }

  /** Notes the origin of a frame's new document. */
  navigated(frameId: string, origin: string): void {
    const known = originOf(origin);
    if (known) this.#frameOrigins.set(frameId, known);
  }

  async handle(session: Session, paused: Paused, mainFrameId: string): Promise<void> {
    const { requestId } = paused;
    const type = typeOf(paused, mainFrameId);
    const response = type && (await this.#respond(paused, type).catch(this.#onError));
    try {
      if (response) return await session.send('Fetch.fulfillRequest', fulfilment(requestId, type, response));
    } catch {
      // The browser could not use the response, or no longer wants it.
    }
    // A navigation that is aborted leaves the page as it was, where any other failure would show an error page.
    const errorReason = paused.resourceType === 'Document' ? 'Aborted' : 'Failed';
    await session.send('Fetch.failRequest', { requestId, errorReason }).catch(ignore);
  }

  /** Drops the requests that are under way, and makes no more. */
  end(): void {
    this.#ended.abort();
  }

  async #respond(paused: Paused, type: ResourceType): Promise<PageResponse | undefined> {
    if (type === 'document' && !this.#hasServedDocument) {
      this.#hasServedDocument = true;
      return leavesTheWeb(this.#options.document, this.#options.url) ? undefined : this.#options.document;
    }
    const { signal } = this.#ended;
    this.#isOverLimit ||= this.#entries.length >= limits.requestsPerPage || this.#bytes > limits.responseBytesPerPage;
    if (this.#isOverLimit || signal.aborted) return undefined;
    const { url, method, urlFragment: fragment } = paused.request;
    if (type === 'document' && method === 'GET' && this.#options.endsAt?.({ url, fragment }))
      throw new Failure('left', `The page went to ${url}.`);
    const body = bodyOf(paused);
    const key = pollKey(paused);
    const isPoll = (type === 'data' || type === 'image') && this.#answered.has(key);
    const entry: Entry = { url, method, body, type, isPoll, result: isSendable(paused) ? 'unanswered' : 'refused' };
    this.#entries.push(entry);
    if (entry.result === 'refused') return undefined;

    const resume = isPoll ? ignore : this.#clock.pause();
    const headers = headersOf(paused);
    try {
      const result = await this.#options.answer({
        url,
        fragment,
        type,
        method: method as PageRequest['method'],
        headers,
        body,
        initiator: this.#initiatorOf(paused, type, headers),
        signal,
        onSend() {
          entry.sentAt = performance.now();
          resume();
        },
      });
      entry.result = result && this.#checked(result, url) ? result : 'refused';
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      resume();
    }
    if (!isPoll) this.#lastAnswerAt = performance.now();
    if (typeof entry.result === 'string' || entry.result instanceof Fault) return undefined;
    // A request that is made again after a failure is a retry, which the page does wait for.
    if (entry.result.status < 300) this.#answered.add(key);
    this.#bytes += entry.result.body.length;
    return entry.result;
  }

  #checked(result: PageResponse | Fault, url: string): boolean {
    return result instanceof Fault || (result.body.length <= limits.responseBytes && !leavesTheWeb(result, url));
  }

  /** A page cannot forge either header. A frame's own URL says nothing of who sent it there. */
  #initiatorOf({ frameId }: Paused, type: ResourceType, { origin, referer }: Record<string, string>): string {
    const ofFrame = type === 'frame' ? undefined : this.#frameOrigins.get(frameId);
    return origin ?? ofFrame ?? originOf(referer) ?? 'null';
  }
}
