import { limits } from '../../limits.ts';
import { Blocks, VarintWriter } from './postings.ts';
import { eachWord, type Word, type WordRules } from './words.ts';

/** Gathers consecutive documents in memory, and turns them into a segment's blocks. */
export class SegmentBuilder {
  readonly firstDocument: number;
  readonly #rules: WordRules;
  /** A number for each distinct word. The empty word takes up a position, and is never stored. */
  readonly #numbers = new Map<string, number>([['', 0]]);
  /** The words of all the documents, one after another. */
  #words = new Uint32Array(1024);
  #length = 0;
  /** The places in `#words` of words with their signs, each of which has the position of the word before it. */
  readonly #signed: number[] = [];
  /** For each document, where in `#words` its title ends and where it does. */
  readonly #titleEnds: number[] = [];
  readonly #ends: number[] = [];

  constructor(firstDocument: number, rules: WordRules) {
    this.#rules = rules;
    this.firstDocument = firstDocument;
  }

  get isFull(): boolean {
    return this.#length >= limits.segmentWords || this.#numbers.size >= limits.segmentDistinctWords;
  }

  /** Adds the next document, and returns its length in words. */
  add(title: string, text: string): number {
    const start = this.#length - this.#signed.length;
    eachWord(title, this.#rules, this.#take);
    this.#push('');
    this.#titleEnds.push(this.#length);
    eachWord(text, this.#rules, this.#take);
    this.#ends.push(this.#length);
    return this.#length - this.#signed.length - start;
  }

  build(): Blocks {
    const { places, starts } = this.#sort();
    const owners = new Uint32Array(this.#length);
    for (const [index, end] of this.#ends.entries()) owners.fill(index, this.#ends[index - 1] ?? 0, end);
    const inDocument = this.#positions();
    const [blocks, postings, positions] = [new Blocks(), new VarintWriter(), new VarintWriter()];
    for (const word of [...this.#numbers.keys()].sort().slice(1)) {
      const number = this.#numbers.get(word) as number;
      const end = starts[number + 1] as number;
      for (let at = starts[number] as number, previous = 0; at < end; ) {
        const first = at;
        const owner = owners[places[at] as number] as number;
        const ownerEnd = this.#ends[owner] as number;
        for (let last = 0; at < end && (places[at] as number) < ownerEnd; at++) {
          const position = inDocument[places[at] as number] as number;
          positions.number(position - last);
          last = position;
        }
        postings.number(this.firstDocument + owner - previous);
        postings.number(2 * (at - first) + Number((places[first] as number) < (this.#titleEnds[owner] as number)));
        postings.drain(positions);
        previous = this.firstDocument + owner;
      }
      blocks.add(word, postings);
    }
    blocks.end();
    return blocks;
  }

  /** The position of each of `#words` in its document. */
  #positions(): Uint32Array {
    const positions = new Uint32Array(this.#length);
    let [at, signed] = [0, 0];
    for (const end of this.#ends)
      for (let position = -1; at < end; at++) {
        if (this.#signed[signed] === at) signed++;
        else position++;
        positions[at] = position;
      }
    return positions;
  }

  /** A counting sort: the places in `#words` of the word with number n are `places` from `starts[n]` on. */
  #sort(): { places: Uint32Array; starts: Uint32Array } {
    const words = this.#words;
    const starts = new Uint32Array(this.#numbers.size + 1);
    const places = new Uint32Array(this.#length);
    for (let at = 0; at < places.length; at++) (starts[words[at] as number] as number)++;
    for (let number = 1; number < starts.length; number++) (starts[number] as number) += starts[number - 1] as number;
    for (let at = places.length - 1; at >= 0; at--) places[--(starts[words[at] as number] as number)] = at;
    return { places, starts };
  }

  readonly #take = (word: string, _start: number, _end: number, signed?: Word): void => {
    this.#push(word);
    if (!signed) return;
    this.#signed.push(this.#length);
    this.#push(signed.word);
  };

  #push(word: string): void {
    let number = this.#numbers.get(word);
    if (number === undefined) {
      number = this.#numbers.size;
      this.#numbers.set(word, number);
    }
    if (this.#length === this.#words.length) {
      const larger = new Uint32Array(2 * this.#length);
      larger.set(this.#words);
      this.#words = larger;
    }
    this.#words[this.#length++] = number;
  }
}
