import type { Schema } from '@webtable/engine';

export const ALERTS = { note: { value: 'text' } } as const satisfies Schema;
