import type { Binary } from '../../keys/binary.ts';
import { targetOf } from '../target.ts';
import { Block } from './block.ts';

/** As many as a double holds exactly. */
const ABBREVIATED_BYTES = 6;

/** A few bytes as a number, padded with zeros. Such numbers sort as their keys do, or are equal. */
function abbreviate(bytes: Buffer, start: number, end: number): number {
  let number = 0;
  for (let at = start; at < start + ABBREVIATED_BYTES; at++)
    number = number * 256 + (at < end ? (bytes[at] as number) : 0);
  return number;
}

function countBelow(numbers: readonly number[], limit: number): number {
  let low = 0;
  for (let high = numbers.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((numbers[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A root or an index, which is searched again and again. Each key is abbreviated to a number, from the first byte in
 * which the keys differ, so that most searches compare no others.
 */
export class IndexBlock extends Block {
  readonly #keysAt: number;
  readonly #sharedBytes: number;
  readonly #abbreviations: number[] = [];

  constructor(payload: Buffer) {
    super(payload);
    const first = this.keyAt(0);
    const last = this.keyAt(this.count - 1);
    let shared = 0;
    while (first + shared < this.keyAt(1) && payload[first + shared] === payload[last + shared]) shared++;
    this.#keysAt = first;
    this.#sharedBytes = shared;
    for (let index = 0; index < this.count; index++)
      this.#abbreviations.push(abbreviate(payload, this.keyAt(index) + shared, this.keyAt(index + 1)));
  }

  override get bytes(): number {
    return super.bytes + 8 * this.count;
  }

  override find(target: Binary): number {
    const { payload } = this;
    const wanted = targetOf(target).bytes;
    for (let at = 0; at < this.#sharedBytes; at++) {
      const difference = at < target.length ? (wanted[at] as number) - (payload[this.#keysAt + at] as number) : -1;
      if (difference !== 0) return difference < 0 ? 0 : this.count;
    }
    const numbers = this.#abbreviations;
    const number = abbreviate(wanted, this.#sharedBytes, target.length);
    const low = countBelow(numbers, number);
    if (low === this.count || numbers[low] !== number) return low;
    return this.findBetween(target, low, countBelow(numbers, number + 1), this.#sharedBytes);
  }
}
