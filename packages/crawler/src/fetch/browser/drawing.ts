// What the browser is asked, and what it answers.
import type { Fault } from '../faults.ts';
import type { Answer, ScriptedRequest } from '../fetcher.ts';

/** A response with its body decoded, as a `Fetcher` gives it. */
export type PageResponse = Pick<Answer, 'status' | 'headers' | 'body'>;

/** A `document` replaces the page itself. `data` is what scripts ask for with `fetch` or `XMLHttpRequest`. */
export type ResourceType =
  'document' | 'frame' | 'script' | 'style' | 'image' | 'font' | 'data' | 'preflight' | 'other';

/** It can be given to a `Fetcher` as `{ url, settings, scripted: request }`. */
export interface PageRequest extends ScriptedRequest {
  /** An http or https URL, without its fragment. */
  readonly url: string;
  /** With its `#`. */
  readonly fragment?: string;
  readonly type: ResourceType;
}

/**
 * Answers one request, and follows no redirect: the browser asks again for each hop. `undefined` refuses it. If it
 * rejects while the request is still wanted, `draw` rejects with the same error.
 */
export type Answerer = (request: PageRequest) => Promise<PageResponse | Fault | undefined>;

export interface DrawOptions {
  /** An http or https URL, which may have a route in its fragment. */
  readonly url: string;
  /** The page as it was served. It is not asked for again unless the page reloads itself. */
  readonly document: PageResponse;
  readonly answer: Answerer;
  /** Asked when the page goes to another document. If it says so, the drawing ends there with the problem `left`. */
  readonly endsAt?: (request: Pick<PageRequest, 'url' | 'fragment'>) => boolean;
  /** A CSS selector to wait for, in the page or in an open shadow root. */
  readonly waitFor?: string;
  readonly screenshot?: boolean;
  /** What scripts see as `navigator.userAgent`. */
  readonly userAgent?: string;
  /** It does not count the wait for a free tab, nor the time until each request's `onSend` is called. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface MadeRequest {
  readonly url: string;
  readonly method: string;
  readonly body?: Buffer;
  readonly type: ResourceType;
  /** `unanswered` means that it was still under way when the page was read. */
  readonly result: PageResponse | Fault | 'refused' | 'unanswered';
}

/** The ways in which a drawing fails altogether, so that it has no HTML. */
export type DrawFailure = 'timeout' | 'crashed' | 'too-large' | 'unreadable' | 'left';

export interface DrawProblem {
  readonly code:
    | DrawFailure
    // Content may be missing.
    | 'wait-for'
    | 'navigation-failed'
    | 'script-failed'
    | 'data-failed'
    | 'data-unanswered'
    | 'script-error'
    | 'too-many-requests'
    | 'unsettled'
    // Only the look suffers.
    | 'style-failed'
    | 'image-unreadable'
    | 'screenshot-cut'
    | 'screenshot-failed';
  /** A sentence. It may quote the page, so it is crawled text. */
  readonly message: string;
  /** The request that it concerns, if any. */
  readonly url?: string;
  readonly request?: MadeRequest;
}

export interface Drawing {
  /**
   * The page as it was drawn, without scripts, to be stored as UTF-8. An element whose text a style sheet hides has
   * the attribute `data-webtable-hidden`. It is undefined if the drawing failed, and then the first problem says why.
   */
  readonly html: string | undefined;
  /** Where the page ended up, fragment included. */
  readonly url: string;
  /** A PNG of the whole page, as wide as the viewport. */
  readonly screenshot: Buffer | undefined;
  /** In the order made, without the document that was given. */
  readonly requests: readonly MadeRequest[];
  /** Healthy pages have some too, such as a tracker that fails to load. */
  readonly problems: readonly DrawProblem[];
}
