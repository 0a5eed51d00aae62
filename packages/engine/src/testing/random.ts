import { createHash } from 'node:crypto';

/** The same choices for the same seed. */
export function seeded(seed) {
  let draws = 0;
  const below = (count) => createHash('md5').update(`${seed}/${draws++}`).digest().readUInt32LE() % count;
  return { below, pick: (items) => items[below(items.length)], oneIn: (count) => below(count) === 0 };
}

export const times = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

/** Set in CI. Without it, the tests that try many seeds or crashes take a smaller sample of them. */
export const thorough = Boolean(process.env.THOROUGH_TESTS);
