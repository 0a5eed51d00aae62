import type { Addition, Binary, Catalog, Consistency, Expectation, Span } from '@webtable/engine/backend';
import type { Stored } from '../documents.ts';

export type Edit =
  | { readonly kind: 'put'; readonly store: number; readonly cell: Stored }
  | ({ readonly kind: 'delete' | 'delete-rows'; readonly store: number } & Span)
  /** Removes what the rule drops from a column, and so changes no answer. With `fold`, a counter becomes one cell. */
  | { readonly kind: 'trim'; readonly store: number; readonly column: Binary; readonly fold?: boolean }
  | Addition
  | Expectation;

/** The locks of the rows that a write has read, with the marks that they had. */
export interface Reading {
  readonly epoch: number;
  readonly locks: readonly Stored[];
}

/** Edits that apply all or none. */
export interface Write {
  readonly edits: readonly Edit[];
  readonly bytes: number;
  /** The catalog that it was worked out under. Without one, it holds under any. */
  readonly catalog?: Catalog;
  /** Given with `catalog`: the last reset of the clock before its timestamps were taken. */
  readonly clockReset?: string;
  readonly reading?: Reading;
  readonly consistency: Consistency;
  readonly sync: boolean;
}

/** A write is `stale` if it must be worked out again, and `unexpected` if one of its expectations failed. */
export type Verdict = 'applied' | 'stale' | 'unexpected';
