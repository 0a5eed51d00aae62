import { json, type Schema } from '@webtable/engine';
import type { Area } from './site.ts';

/** A page or a domain that has been erased. Nothing more is recorded of it until that is undone. */
export interface Erasure {
  /** A URL, or a domain as `URL.host` spells it. */
  readonly target: string;
  readonly kind: 'page' | 'domain';
  readonly areas: readonly Area[];
  readonly erasedAt: number;
}

/** A row for each target. */
export const ERASURES = { erasure: { value: json<Erasure>(), keep: { versions: 1 } } } as const satisfies Schema;
