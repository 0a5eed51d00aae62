import type { Binary } from '../keys/binary.ts';
import { hashRow } from './sorted/bloom.ts';

const WORD_BYTES = 4;

/** A key as bytes, followed by zeros to the end of a word. */
class Target {
  length = 0;
  bytes = Buffer.allocUnsafeSlow(1024);
  words = new DataView(this.bytes.buffer);
  #key: Binary | undefined;
  #rowHash: number | undefined;

  /** That of the row which the key starts with. */
  get rowHash(): number {
    this.#rowHash ??= hashRow(this.bytes, 0, this.length);
    return this.#rowHash;
  }

  set(key: Binary): this {
    if (key !== this.#key) {
      if (key.length + WORD_BYTES > this.bytes.length) {
        this.bytes = Buffer.allocUnsafeSlow(2 * key.length);
        this.words = new DataView(this.bytes.buffer);
      }
      this.length = this.bytes.write(key, 'latin1');
      this.words.setUint32(key.length, 0);
      this.#rowHash = undefined;
    }
    this.#key = key;
    return this;
  }
}

const target = new Target();

/**
 * The bytes of `key`, until the next call. A read looks for one key in many layers, and bytes are quicker to compare than
 * the characters of a string that was joined from parts.
 */
export function targetOf(key: Binary): Target {
  return target.set(key);
}
