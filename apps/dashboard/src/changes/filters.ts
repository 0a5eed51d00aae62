import { CHANGE_KINDS, type FeedOptions } from '@webtable/history';
import { address, badParameter, oneOf, optional, time, type ValuesOf } from '../shell/params.ts';

/** The parameters that choose changes, in the screen, the API and Atom alike. */
export const filters = {
  under: address,
  since: time('start'),
  until: time('end'),
  kind: optional(oneOf(...CHANGE_KINDS)),
  weight: optional(oneOf('major', 'minor')),
} as const;

/** The as-of time ends the feed too. */
export function chosen(
  { under, since, until, kind, weight }: ValuesOf<typeof filters>,
  at: number | undefined,
): FeedOptions {
  if (since !== undefined && until !== undefined && since > until)
    throw badParameter('since', 'It is later than "until".');
  const end = Math.min(until ?? Infinity, at ?? Infinity);
  return { under, since, until: end < Infinity ? end : undefined, kinds: kind && [kind], weight };
}
