// A change becomes a note in the batch that stores it. The batch that deletes the note adds it to a draft, and the one
// that deletes the draft puts it in the outbox. A message leaves the outbox once its target has taken it.
import type { Weighed } from '@webtable/content';
import type { Passage } from '@webtable/content/diff';
import { json, type Schema } from '@webtable/engine';
import type { PagePart } from './feed.ts';
import type { ChangeKind, StoredChange } from './model.ts';

export const TARGET_KINDS = ['mail', 'slack', 'discord', 'teams', 'ntfy', 'json'] as const;
export type TargetKind = (typeof TARGET_KINDS)[number];

/** Which changes an alert is for. With a phrase or a field, it is for those that meet any one condition. */
export interface AlertFilter {
  /** A domain or the start of a URL. Every site, if it is left out. */
  readonly under?: string;
  /** Whether minor changes count too. */
  readonly minor?: boolean;
  readonly appears?: string;
  readonly vanishes?: string;
  /** The name of a field. Without `above` or `below`, every new value counts. */
  readonly field?: string;
  readonly above?: number;
  readonly below?: number;
}

export interface Alert extends AlertFilter {
  readonly id: string;
  readonly as: TargetKind;
  /** The mail addresses, or the origin of the URL. The rest of a URL is a secret. */
  readonly target: string;
  /** The time of day, as `HH:MM` in UTC, of its one message a day. */
  readonly digest?: string;
  /** The address at which its readers reach the dashboard. */
  readonly dashboard?: string;
  readonly addedAt: number;
}

/** `broken` is a page that still answers, but can no longer be watched. */
export type ItemKind = ChangeKind | 'broken';

export interface Note extends Omit<StoredChange, 'kind'> {
  readonly kind: ItemKind;
  /** Sentences that say which condition was met, or what broke. A note that has them is told whatever its weight. */
  readonly finding?: string;
}

/** What a message says of one page. */
export interface Item extends Omit<Note, keyof Weighed>, Weighed {
  readonly url: string;
  readonly time: number;
  readonly title?: string;
  readonly lastSeen?: number;
  readonly part?: PagePart | 'unknown';
  /** The major ones first, and how many more there are. */
  readonly passages?: readonly Passage[];
  readonly more?: number;
  readonly diff?: string;
  readonly diffCut?: true;
  readonly lost?: true;
}

export interface Message {
  /** The same in each attempt, so that a receiver can recognise a repeat. */
  readonly id: string;
  readonly since: number;
  readonly counts: Readonly<Partial<Record<ItemKind, number>>>;
  /** The most urgent first. */
  readonly items: readonly Item[];
  /** How many are counted and not listed. */
  readonly omitted: number;
  /** Why it lists nothing: it is a test, or it stands in for a message that was refused. */
  readonly purpose?: 'test' | 'refused';
  /** For mail that some recipients have: those who still wait, and a sentence for each who was refused for good. */
  readonly unsent?: { readonly to: readonly string[]; readonly refusals: readonly string[] };
}

/** Every write to a draft expects this cell and replaces it, so that no two processes handle one note. */
export interface DraftState {
  readonly revision: string;
  /** If there is a draft: how many changes it has, and when it goes to the outbox. */
  readonly changes?: number;
  readonly dueAt?: number;
  /** A webhook's sites, so that its messages can follow them to another URL. */
  readonly seeds?: readonly string[];
}

export interface DeliveryFailure {
  readonly message: string;
  /** When the first of these failures in a row was, and how many there have been. */
  readonly since: number;
  readonly attempts: number;
  /** When `serve` tries again. A crawl does not wait for it. */
  readonly retryAt: number;
  /** Nothing tries before this time. */
  readonly allowedAt?: number;
}

export interface TargetStatus {
  readonly sentAt?: number;
  readonly failure?: DeliveryFailure;
}

export const ALERTS_TABLE = 'webtable.alerts';
export const SETTINGS_ROW = '*';

/** Each crawl's notes lie apart, so that those of a crawl under way can be left for its own message. */
export const noteRow = (id: string, crawl: string): string => `${id} ${crawl}`;

/** A watcher's own row has no crawl. */
export function splitNoteRow(row: string): { id: string; crawl: string | undefined } {
  const space = row.indexOf(' ');
  return space < 0 ? { id: row, crawl: undefined } : { id: row.slice(0, space), crawl: row.slice(space + 1) };
}

const latest = { keep: { versions: 1 } } as const;

export const ALERTS = {
  /** In `SETTINGS_ROW`, by id: each alert, and the whole address of its target. */
  alert: { value: json<Alert>(), ...latest },
  secret: { value: 'text', ...latest },
  /** In `SETTINGS_ROW`, by a digest of a target's address: how sending went and, on a cluster, until when it is taken. */
  status: { value: json<TargetStatus>(), ...latest },
  lease: { value: json<{ readonly holder: string; readonly until: number }>(), ...latest },
  /** In a `noteRow`. A column is a time, a page's row key, and what made the note. */
  note: { value: json<Note>(), qualifier: ['integer', 'text', 'text'], compression: 'deflate', ...latest },
  /** The rest is in a row for each alert or webhook. */
  state: { value: json<DraftState>(), ...latest },
  draft: { value: json<Message>(), compression: 'deflate', ...latest },
  /** By the time at which it was queued: how many changes a message has, and the message. */
  outbox: { value: 'number', qualifier: 'integer', ...latest },
  message: { value: json<Message>(), qualifier: 'integer', compression: 'deflate', ...latest },
} as const satisfies Schema;
