import type { ContentKind } from '@webtable/content';
import type { Headers } from '@webtable/content/http';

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
  /** Set once a limit on changes has removed the version that this visit found. */
  readonly dropped?: true;
}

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
  /** Set if it was a change under earlier rules, while its site had a limit on changes. That limit then keeps it. */
  readonly wasChange?: true;
}

export interface Version extends StoredVersion {
  readonly time: number;
}

/** Facts about a page that would otherwise need a read of all its visits. */
export interface PageSummary {
  /** On a cluster, counts the writes that leave `lastVisit` unchanged, so that conflicts between them are noticed. */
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

export function sameState(a: State | undefined, b: State | undefined): boolean {
  return a?.status === b?.status && a?.digest === b?.digest && a?.location === b?.location;
}

export function isAsset({ kind }: Pick<StoredVersion, 'kind'>): boolean {
  return kind === 'asset' || kind === 'stylesheet';
}

/** A stored version or visit, with its cell's timestamp as its time. */
export function withTime<T>({
  timestamp,
  value,
}: {
  readonly timestamp: number;
  readonly value: T;
}): T & { time: number } {
  return { time: timestamp, ...value };
}
