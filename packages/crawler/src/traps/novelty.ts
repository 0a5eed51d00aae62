import { crc32 } from 'node:zlib';
import { limits } from '../limits.ts';

/** A page with `no-new-content` says nothing new but for numbers, and a `duplicate` says exactly what another page did. */
export type Verdict = 'new-content' | 'no-new-content' | 'duplicate';

const BITS = 2 ** 25;
/** Once this many phrases of a page are new, the rest are not looked at. */
const PHRASES_PER_PAGE = 100;
/** Phrases are looked up this many at a time, so that their waits for memory overlap. */
const PHRASES_AT_ONCE = 25;
const FEW_BITS = 5000;
const TEXTS = 200_000;

const [GAP, LETTER, DIGIT, ALONE] = [0, 1, 2, 3];

/** What a character is to a word, by its first byte in UTF-8. Those after C2 and E2 are punctuation and symbols. */
const ROLES = Uint8Array.from({ length: 256 }, (_, byte) => {
  // Chinese and Japanese have no spaces, so each character is a word.
  if (byte >= 0xe3 && byte <= 0xe9) return ALONE;
  if (byte >= 0x80) return byte === 0xc2 || byte === 0xe2 ? GAP : LETTER;
  return /\d/.test(String.fromCharCode(byte)) ? DIGIT : /[a-z]/i.test(String.fromCharCode(byte)) ? LETTER : GAP;
});

function mix(value: number, next: number): number {
  const mixed = Math.imul(value ^ next, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Judges whether a page adds anything to what its domain has said in this crawl, in a fixed amount of memory. */
export class Novelty {
  /** The bits that are set, while they are few. A table for each small crawl would keep the garbage collector busy. */
  readonly #few = new Set<number>();
  #bits: Uint8Array | undefined;
  readonly #texts = new Set<number>();
  readonly #phrases = new Int32Array(PHRASES_AT_ONCE);
  #set = 0;

  /** `text` is UTF-8. `files` are the page's images and documents: in a gallery or a comic, they are all that is new. */
  judge(domain: string, text: Uint8Array, files: readonly string[]): Verdict {
    const salt = crc32(domain);
    let fresh = this.#addPhrases(text, salt | 0);
    for (const file of files) fresh += limits.newPhrases * this.#add(crc32(file, salt));
    const whole = crc32(text, salt) | 0;
    const repeated = this.#texts.has(whole);
    if (this.#texts.size >= TEXTS) this.#texts.clear();
    this.#texts.add(whole);
    return fresh >= limits.newPhrases ? 'new-content' : repeated ? 'duplicate' : 'no-new-content';
  }

  /** Counts the new runs of three words. All words with a digit in them are alike. */
  #addPhrases(text: Uint8Array, salt: number): number {
    let fresh = 0;
    let gathered = 0;
    let first = 0;
    let second = 0;
    let word = 0;
    let numbered = false;
    let role = GAP;
    for (let at = 0; at <= text.length && fresh < PHRASES_PER_PAGE; at++) {
      const byte = at < text.length ? (text[at] as number) : 0;
      if ((byte & 0xc0) !== 0x80) {
        const before = role;
        role = ROLES[byte] as number;
        if (before !== GAP && (role === GAP || role === ALONE || before === ALONE)) {
          if (numbered) word = 1;
          this.#phrases[gathered++] = mix(mix(mix(salt, first), second), word);
          if (gathered === PHRASES_AT_ONCE) {
            fresh += this.#addGathered(gathered);
            gathered = 0;
          }
          first = second;
          second = word;
          word = 0;
          numbered = false;
        }
      }
      if (role !== GAP) word = mix(word, byte);
      if (role === DIGIT) numbered = true;
    }
    return fresh + this.#addGathered(gathered);
  }

  #addGathered(count: number): number {
    let fresh = 0;
    for (let index = 0; index < count; index++) fresh += this.#add(this.#phrases[index] as number);
    return fresh;
  }

  /** 1 if it is new. The table is emptied before it is full enough to mistake much that is new for old. */
  #add(value: number): number {
    const bit = value & (BITS - 1);
    if (!this.#bits) return this.#addToFew(bit);
    const byte = this.#bits[bit >>> 3] as number;
    if (byte & (1 << (bit & 7))) return 0;
    this.#bits[bit >>> 3] = byte | (1 << (bit & 7));
    if (++this.#set > BITS / 8) {
      this.#bits.fill(0);
      this.#set = 0;
    }
    return 1;
  }

  #addToFew(bit: number): number {
    if (this.#few.has(bit)) return 0;
    this.#few.add(bit);
    if (this.#few.size === FEW_BITS) {
      this.#bits = new Uint8Array(BITS / 8);
      for (const each of this.#few) this.#add(each);
      this.#few.clear();
    }
    return 1;
  }
}
