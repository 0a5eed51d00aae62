// What the reader of every format gives, and the rules that they share.
import { contentLimits, resolveUrl } from '@webtable/content';
import { type Headers, holdsWholeFile } from '@webtable/content/http';
import { parseTime } from '@webtable/content/input';
import type { Capture, Response, Screenshot } from './capture.ts';
import type { Digest } from './stated-digests.ts';

/** Why a capture was left out, in words that follow a count. */
export const SKIP_REASONS = Object.freeze({
  'not-http': 'not of an http or https URL',
  'not-get': 'in answer to a request other than GET',
  'long-url': 'with a URL past the limit',
  'too-large': 'larger than the limit for a body',
  'huge-header': 'with a header past the limit',
  truncated: 'cut short when archived',
  partial: 'with only a part of a file (status 206)',
  'no-body': 'saved without a body; save the HAR with its content',
  'no-response': 'of requests that got no response',
  cached: 'that the browser answered by itself, with no date from the server',
  segmented: 'split into segments',
  'bad-encoding': 'in a content encoding that could not be undone',
  unreadable: 'without a readable date or HTTP response',
  'bad-digest': 'damaged, as their digests show',
  'no-page': 'with a screenshot of a page that is not stored; import them together',
  unresolved: 'waiting for the captures that they repeat; import those to complete them',
});

export type SkipReason = keyof typeof SKIP_REASONS;

/** Thrown to leave one record out. */
export class Skip extends Error {
  readonly reason: SkipReason;

  constructor(reason: SkipReason, message: string = reason) {
    super(message);
    this.reason = reason;
  }
}

/** A capture whose body is that of another. */
export interface Revisit extends Pick<Response, 'drawn' | 'drawError' | 'loaded' | 'route'> {
  readonly url: string;
  readonly time: number;
  /** Both are absent if the record leaves them to the original too. */
  readonly status?: number;
  readonly headers?: Headers;
  /** What the record says of the original. */
  readonly original: { readonly digest?: Digest; readonly id?: string; readonly url?: string; readonly time?: number };
}

/** `digest` and `id` are what revisits may know the capture by. */
export type Reading = { readonly capture: Capture; readonly digest?: Digest; readonly id?: string } | Revisit;

/** What became of one record. `other` is the type of one that is no capture, such as `request`. */
export type Finding =
  | { readonly reading: Reading }
  | { readonly screenshot: Screenshot }
  | { readonly skip: Skip; readonly place: string }
  | { readonly other: string };

/** Turns a `Skip` that `read` throws into a finding. */
export async function findingOf(place: string, read: () => Reading | Promise<Reading>): Promise<Finding> {
  try {
    return { reading: await read() };
  } catch (error) {
    return skipAt(place, error);
  }
}

/** The finding for a `Skip` that was caught. Throws any other error again. */
export function skipAt(place: string, error: unknown): Finding {
  if (error instanceof Skip) return { skip: error, place };
  throw error;
}

const HTTP = /^https?:\/\//i;

/** Normalised, and so without a user name or password. */
export function httpUrl(uri: string): string | undefined {
  return HTTP.test(uri) ? resolveUrl(uri, uri) : undefined;
}

/** As `httpUrl`, but throws `Skip`. */
export function requireUrl(uri: string): string {
  const url = httpUrl(uri);
  if (url) return url;
  throw new Skip(
    HTTP.test(uri) && (URL.parse(uri)?.href ?? uri).length > contentLimits.urlBytes ? 'long-url' : 'not-http',
  );
}

/** A date that starts with its year. */
export function readTime(text = ''): number | undefined {
  try {
    const time = /^\d{4}(?:-|\d*$)/.test(text) ? parseTime(text, 'start') : Infinity;
    return Math.abs(time) < Number.MAX_SAFE_INTEGER ? time : undefined;
  } catch {
    return undefined;
  }
}

/** A 206 is a 200 if it holds the whole file. Throws `Skip` for any other, which says nothing of what the file was. */
export function statusToStore(response: Parameters<typeof holdsWholeFile>[0]): number {
  if (response.status !== 206) return response.status;
  if (holdsWholeFile(response)) return 200;
  throw new Skip('partial');
}
