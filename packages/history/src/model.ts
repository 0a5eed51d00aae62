// What the history stores. Times are microseconds since 1970, as in the engine.
import type { Anchor } from '@webtable/engine/web';

/** Names in lower case, in the order received. */
export type Headers = readonly (readonly [name: string, value: string])[];

export function header(headers: Headers | undefined, name: string): string | undefined {
  return headers?.findLast(([other]) => other === name)?.[1];
}

/** A response. A 304 says that the version in force was seen again. */
export interface Response {
  readonly url: string;
  readonly time: number;
  readonly status: number;
  readonly headers: Headers;
  /** Without transfer or content encoding. */
  readonly body: Uint8Array;
}

/** A visit that got no usable response. */
export interface Failure {
  readonly url: string;
  readonly time: number;
  /** A word such as `timeout`, `robots` or `too-large`. */
  readonly error: string;
  readonly message: string;
}

export type Capture = Response | Failure;

/** What two captures must share to be one version. */
export interface State {
  readonly status: number;
  /** `sha256:` and the body's hash in hex. */
  readonly digest: string;
  /** Where a redirect leads. */
  readonly location?: string;
}

export interface Visit {
  /** Absent if there was no response. */
  readonly status?: number;
  readonly headers?: Headers;
  /** What the page was found to be. Absent if the visit failed. */
  readonly state?: State;
  /** The bytes of body that were received. */
  readonly size?: number;
  readonly error?: string;
  readonly message?: string;
  /** Set once a limit on changes has removed the version that it found, which was no change. */
  readonly dropped?: true;
}

/** How a body is read. An `asset` or a `stylesheet` is part of other pages, and never a change by itself. */
export type ContentKind = 'html' | 'text' | 'pdf' | 'document' | 'stylesheet' | 'asset';

export const CHANGE_KINDS = ['new', 'changed', 'moved', 'gone', 'back', 'blocked', 'unreachable'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface StoredVersion extends State {
  /** The `Content-Type` as served. */
  readonly type: string;
  readonly size: number;
  /** The body's SHA-1 in base 32, by which other archives know it. */
  readonly sha1: string;
  readonly kind: ContentKind;
  readonly title?: string;
  readonly language?: string;
  /** A digest of what a reader would notice, and the analyser and rules under which that holds. */
  readonly fingerprint: string;
  readonly analyser: string;
  /** How it differs from the version before, if a reader would notice. */
  readonly change?: ChangeKind;
  /** Set if new rules made it no change while its site had a limit on changes, which then spares it. */
  readonly wasChange?: true;
}

export interface Version extends StoredVersion {
  readonly time: number;
}

export interface Link extends Anchor {
  readonly to: string;
}

/** Something other than a link that a page leads to: a part of it, a frame, or where it refreshes to. */
export interface Resource {
  readonly url: string;
  readonly role: 'asset' | 'frame' | 'refresh';
}

export interface Outlinks {
  readonly links: readonly Link[];
  readonly resources: readonly Resource[];
  /** Set if a robots meta tag asks that its links not be followed. */
  readonly nofollow?: boolean;
}

export const NO_OUTLINKS: Outlinks = { links: [], resources: [] };

/** What would otherwise take reading all of a page's visits. */
export interface PageSummary {
  /** In a shared database, tells apart the writes that leave `lastVisit` as it was. */
  readonly edits?: number;
  readonly versions: number;
  readonly lastVisit: number;
  /** The last visit that did not fail. */
  readonly lastSeen?: number;
  /** Failed visits since then. */
  readonly failures: number;
  /** The headers of the latest response that a revisit needs. */
  readonly headers?: Headers;
}

/** An entry of the feed. */
export interface StoredChange {
  readonly kind: ChangeKind;
  readonly status?: number;
  readonly location?: string;
  /** Why a blocked or unreachable page's last visit failed. */
  readonly message?: string;
}

export const isGone = (status: number): boolean => status === 404 || status === 410;
export const isSuccess = (status: number): boolean => status >= 200 && status < 300;

/** Whether a response says what the page is, as opposed to failing to. A partial body does not. */
export function isAnswer(status: number): boolean {
  return (status >= 200 && status < 400 && status !== 206) || isGone(status);
}

export function sameState(a: State | undefined, b: State | undefined): boolean {
  return a?.status === b?.status && a?.digest === b?.digest && a?.location === b?.location;
}

export function isAsset({ kind }: Pick<StoredVersion, 'kind'>): boolean {
  return kind === 'asset' || kind === 'stylesheet';
}
