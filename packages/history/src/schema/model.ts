import type { ContentKind, Metadata, Weighed } from '@webtable/content';
import type { Headers } from '@webtable/content/http';

/** What two captures must share to be one version. */
export interface State {
  readonly status: number;
  /** `sha256:` and the body's hash in hex. */
  readonly digest: string;
  /** Where a redirect leads. */
  readonly location?: string;
  /** The digest of the drawn page, if there is one. Text, links and changes then come from that, and not from the body. */
  readonly drawn?: string;
  /** Set if it is drawn, where the visit before took it to need no drawing. It is no part of what two captures must share. */
  readonly wasPassedOver?: true;
  /** Set if it is known only as something that a drawn page loaded. It then counts as an asset, whatever its type. */
  readonly loaded?: true;
  /** Whether an `X-Robots-Tag` header says `noindex`. Only a success has it, and not one that the first release stored. */
  readonly noindexHeader?: boolean;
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
  /** Set if the page was drawn at this visit. Otherwise, any drawn page in `state` is one from an earlier visit. */
  readonly drew?: true;
  /** The URLs that the page loaded while it was drawn at this visit. */
  readonly loads?: readonly string[];
  /** Why the page could not be drawn. If that would have replaced good content, the visit failed with the error `drawing`. */
  readonly drawError?: string;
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
  /** What the body tells search engines. `history.metadata` adds the header, and reads what the first release did not. */
  readonly metadata?: Metadata;
  /** The selectors of its rules that matched nothing. */
  readonly unmatched?: readonly string[];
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

/** One change to one page. One of the kind `changed` gets its weight from `updateDerived`. */
export interface StoredChange extends Partial<Weighed> {
  readonly kind: ChangeKind;
  readonly status?: number;
  readonly location?: string;
  /** Why a blocked or unreachable page's last visit failed. */
  readonly message?: string;
}

const REASONS: Record<ChangeKind, string> = {
  new: 'a new page',
  changed: 'not weighed yet',
  moved: 'the page has moved',
  gone: 'the page is gone',
  back: 'the page is back',
  blocked: 'the page is blocked',
  unreachable: 'the page cannot be reached',
};

/** A change is major unless it has been weighed as minor. */
export function weightOf({ kind, weight = 'major', reason = REASONS[kind] }: StoredChange): Weighed {
  return { weight, reason };
}

/** Only the fields of a state, from a version that has more. */
export function stateIn({ status, digest, location, drawn, wasPassedOver, loaded, noindexHeader }: State): State {
  return {
    status,
    digest,
    location,
    noindexHeader,
    ...(drawn && { drawn }),
    ...(drawn && wasPassedOver && { wasPassedOver }),
    ...(loaded && { loaded }),
  };
}

/** One that is not known agrees with either, so that an upgrade is no change. */
export function noindexHeadersDiffer(a: boolean | undefined, b: boolean | undefined): boolean {
  return a !== undefined && b !== undefined && a !== b;
}

/** Whether the server gave the same answer. */
export function sameAnswer(a: State | undefined, b: State | undefined): boolean {
  if (noindexHeadersDiffer(a?.noindexHeader, b?.noindexHeader)) return false;
  return a?.status === b?.status && a?.digest === b?.digest && a?.location === b?.location;
}

export function sameState(a: State | undefined, b: State | undefined): boolean {
  return sameAnswer(a, b) && a?.drawn === b?.drawn && a?.loaded === b?.loaded;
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
