import { limits } from '../../limits.ts';
import { Blocks, VarintWriter } from './postings.ts';
import { asciiWord, eachWord, type PlainWords, type Word, type WordRules } from './words.ts';

const HASH_BITS = 16;

/** Gathers consecutive documents in memory, and turns them into a segment's blocks. */
export class SegmentBuilder implements PlainWords {
  readonly #rules: WordRules;
  /** A number for each distinct word. The empty word takes up a position, and is never stored. */
  readonly #numbers = new Map<string, number>([['', 0]]);
  /** The distinct words, by number. */
  readonly #spellings = [''];
  /** For the last plain word with each hash: the two integers of its letters, and its number. */
  readonly #byHash = new Int32Array(3 * 2 ** HASH_BITS);
  /** The words of all the documents, one after another. */
  #words = new Uint32Array(1024);
  #length = 0;
  /** The places in `#words` of words with their signs, each of which has the position of the word before it. */
  readonly #signed: number[] = [];
  /** For each document, where in `#words` its title ends and where it does. */
  readonly #titleEnds: number[] = [];
  readonly #ends: number[] = [];

  constructor(rules: WordRules) {
    this.#rules = rules;
  }

  get isFull(): boolean {
    return this.#length >= limits.segmentWords || this.#numbers.size >= limits.segmentDistinctWords;
  }

  /** Adds the next document, and returns its length in words. */
  add(title: string, text: string): number {
    const start = this.#length - this.#signed.length;
    eachWord(title, this.#rules, this.#take, this);
    this.#push(0);
    this.#titleEnds.push(this.#length);
    eachWord(text, this.#rules, this.#take, this);
    this.#ends.push(this.#length);
    return this.#length - this.#signed.length - start;
  }

  build(firstDocument: number): Blocks {
    const { uses, starts } = this.#sort();
    const [blocks, postings, positions] = [new Blocks(), new VarintWriter(), new VarintWriter()];
    for (const word of this.#spellings.slice(1).sort()) {
      const number = this.#numbers.get(word) as number;
      const end = starts[number + 1] as number;
      for (let at = starts[number] as number, previous = 0; at < end; ) {
        const first = at;
        const owner = uses[2 * at] as number;
        for (let last = 0; at < end && uses[2 * at] === owner; at++) {
          const position = (uses[2 * at + 1] as number) >>> 1;
          positions.number(position - last);
          last = position;
        }
        postings.number(firstDocument + owner - previous);
        postings.number(2 * (at - first) + ((uses[2 * first + 1] as number) & 1));
        postings.drain(positions);
        previous = firstDocument + owner;
      }
      blocks.add(word, postings);
    }
    blocks.end();
    return blocks;
  }

  /**
   * A counting sort. The uses of the word with number n are the pairs in `uses` from pair `starts[n]` on. A pair has the
   * document's place in the segment, and twice the position in it, plus one if that is in the title.
   */
  #sort(): { uses: Uint32Array; starts: Uint32Array } {
    const words = this.#words;
    // Each start is counted two places on, and used one place on, which leaves it in its own.
    const starts = new Uint32Array(this.#spellings.length + 2);
    for (let at = 0; at < this.#length; at++) (starts[(words[at] as number) + 2] as number)++;
    for (let number = 1; number < starts.length; number++) (starts[number] as number) += starts[number - 1] as number;
    const uses = new Uint32Array(2 * this.#length);
    for (let owner = 0, at = 0, signed = 0; owner < this.#ends.length; owner++) {
      const titleEnd = this.#titleEnds[owner] as number;
      for (let position = -1, end = this.#ends[owner] as number; at < end; at++) {
        if (signed < this.#signed.length && this.#signed[signed] === at) signed++;
        else position++;
        const pair = (starts[(words[at] as number) + 1] as number)++;
        uses[2 * pair] = owner;
        uses[2 * pair + 1] = 2 * position + (at < titleEnd ? 1 : 0);
      }
    }
    return { uses, starts };
  }

  readonly #take = (word: string, _start: number, _end: number, signed?: Word): void => {
    this.#push(this.#numberOf(word));
    if (!signed) return;
    this.#signed.push(this.#length);
    this.#push(this.#numberOf(signed.word));
  };

  takePlain(text: string, start: number, end: number, low: number, high: number): void {
    const known = this.#byHash;
    const slot = 3 * (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> (32 - HASH_BITS));
    if (low === 0 || known[slot] !== low || known[slot + 1] !== high) {
      known[slot] = low;
      known[slot + 1] = high;
      known[slot + 2] = this.#numberOf(asciiWord(text, start, end));
    }
    this.#push(known[slot + 2] as number);
  }

  #numberOf(word: string): number {
    let number = this.#numbers.get(word);
    if (number === undefined) {
      number = this.#spellings.push(word) - 1;
      this.#numbers.set(word, number);
    }
    return number;
  }

  #push(number: number): void {
    if (this.#length === this.#words.length) {
      const larger = new Uint32Array(2 * this.#length);
      larger.set(this.#words);
      this.#words = larger;
    }
    this.#words[this.#length++] = number;
  }
}
