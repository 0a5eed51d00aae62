// A word's postings are, for each document in order: the step from the document before, twice the count plus one if the
// word is in the title, and the steps between its positions. A block is a run of words in order, each with its postings.
// Numbers are unsigned LEB128, and whatever has a varying size follows its length.

export class VarintWriter {
  #bytes = Buffer.allocUnsafe(1024);
  length = 0;

  number(value: number): void {
    this.#reserve(8);
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.#bytes[this.length++] = (rest & 127) | 128;
    this.#bytes[this.length++] = rest;
  }

  sized(source: Uint8Array, start = 0, end: number = source.length): void {
    this.number(end - start);
    this.#reserve(end - start);
    // Most runs are a few bytes, for which a view costs more than the copy.
    if (end - start < 32) for (let at = start; at < end; at++) this.#bytes[this.length++] = source[at] as number;
    else {
      this.#bytes.set(source.subarray(start, end), this.length);
      this.length += end - start;
    }
  }

  text(text: string): void {
    const length = Buffer.byteLength(text);
    this.number(length);
    this.#reserve(length);
    this.length += this.#bytes.write(text, this.length);
  }

  /** Moves what another writer holds into this one. */
  drain(other: VarintWriter): void {
    this.sized(other.#bytes, 0, other.length);
    other.length = 0;
  }

  /** A copy of what was written, after which the writer is empty. */
  take(): Buffer {
    const copy = Buffer.from(this.#bytes.subarray(0, this.length));
    this.length = 0;
    return copy;
  }

  #reserve(more: number): void {
    if (this.length + more <= this.#bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + more));
    this.#bytes.copy(larger, 0, 0, this.length);
    this.#bytes = larger;
  }
}

class VarintReader {
  readonly bytes: Uint8Array;
  at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  number(): number {
    const first = this.bytes[this.at++] ?? 0;
    if (first < 128) return first;
    for (let value = first & 127, scale = 128; ; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Passes over something of varying size, and returns its length. */
  skip(): number {
    const length = this.number();
    this.at += length;
    return length;
  }

  sized(): Buffer {
    const length = this.skip();
    return Buffer.from(this.bytes.buffer, this.bytes.byteOffset + this.at - length, length);
  }
}

export function postingsIn(block: Uint8Array, word: string): Uint8Array | undefined {
  const wanted = Buffer.from(word);
  for (const reader = new VarintReader(block); reader.at < block.length; ) {
    let same = reader.skip() === wanted.length;
    for (let back = 1; same && back <= wanted.length; back++) same = block[reader.at - back] === wanted.at(-back);
    if (same) return reader.sized();
    reader.skip();
  }
  return undefined;
}

export function* wordsIn(block: Uint8Array): Generator<[word: string, postings: Uint8Array]> {
  const reader = new VarintReader(block);
  while (reader.at < block.length) yield [reader.sized().toString(), reader.sized()];
}

/** Steps through a word's postings. */
export class Postings {
  document = 0;
  /** Twice the count, plus one if the word is in the title. */
  weight = 0;
  readonly #reader: VarintReader;
  #start = 0;
  #end = 0;

  constructor(bytes: Uint8Array) {
    this.#reader = new VarintReader(bytes);
  }

  next(): boolean {
    const reader = this.#reader;
    if (this.#end >= reader.bytes.length) return false;
    reader.at = this.#end;
    this.document += reader.number();
    this.weight = reader.number();
    const length = reader.number();
    this.#start = reader.at;
    this.#end = reader.at + length;
    return true;
  }

  /** Puts the word's positions in this document at the start of `into`, and returns their number. */
  positions(into: number[]): number {
    const reader = this.#reader;
    let count = 0;
    reader.at = this.#start;
    for (let position = 0; reader.at < this.#end; count++) {
      position += reader.number();
      into[count] = position;
    }
    return count;
  }

  copy(to: VarintWriter, previousDocument: number): void {
    to.number(this.document - previousDocument);
    to.number(this.weight);
    to.sized(this.#reader.bytes, this.#start, this.#end);
  }
}

export type Block = [firstWord: string, bytes: Uint8Array];

const BLOCK_BYTES = 8 * 1024;

/** Packs words, given in order, into blocks. */
export class Blocks {
  /** The blocks that are complete, for the caller to take away. */
  readonly full: Block[] = [];
  bytes = 0;
  readonly #block = new VarintWriter();
  #first = '';

  /** Empties `postings`. */
  add(word: string, postings: VarintWriter): void {
    // A common word gets a block to itself, so that its neighbours are read without it.
    if (this.#block.length + postings.length > BLOCK_BYTES) this.end();
    this.#first ||= word;
    this.#block.text(word);
    this.#block.drain(postings);
  }

  end(): void {
    this.bytes += this.#block.length;
    if (this.#first) this.full.push([this.#first, this.#block.take()]);
    this.#first = '';
  }
}
