// Lays visible text out in lines. A block is a line, and so is a table's row, with a bar before each cell but the first.
// White space is tidied as the text is copied, and the text stays UTF-8, in which it is hashed and stored.
import { copyTidyAscii, spaceBytesAt } from '../utf8.ts';

const [NO_GAP, SPACE, LINE_FEED] = [0, 0x20, 0x0a];
const BAR = Buffer.from('| ');
const FIRST_BYTES = 2048;
/** A text this long is worth copying several bytes at a time. */
const LONG_BYTES = 24;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Told of each piece of text that is not blank, and of the end of each line that has any. */
export interface LineObserver {
  words(bytes: Buffer, start: number, end: number): void;
  line(): void;
}

interface Row {
  cells: number;
  /** The bars that are due before the next text. Those of empty cells at the row's end are never written. */
  bars: number;
  /** How many lines the open cell has text on. */
  cellLines: number;
  /** Whether a block has ended since the last text. The line goes on if the cell ends too. */
  isBroken: boolean;
}

export class LineWriter {
  readonly #observer: LineObserver | undefined;
  readonly #rows: Row[] = [];
  #row: Row | undefined;
  #out = Buffer.allocUnsafe(FIRST_BYTES);
  #outView = viewOf(this.#out);
  #source: { readonly bytes: Buffer; readonly view: DataView } | undefined;
  #length = 0;
  #isInLine = false;
  /** What is due before the next text. */
  #gap = NO_GAP;

  constructor(observer?: LineObserver) {
    this.#observer = observer;
  }

  /** The lines so far, with a line feed between each two. */
  get text(): Buffer {
    return this.#out.subarray(0, this.#length);
  }

  /** Returns whether the text has more than white space. */
  write(bytes: Buffer, start: number, end: number): boolean {
    let at = start;
    for (let width = 1; at < end && width > 0; at += width) width = spaceBytesAt(bytes, at);
    if (at > start) this.space();
    if (at === end) return false;
    if (this.#row) this.#continueRow(this.#row);
    this.#copy(bytes, at, end);
    this.#observer?.words(bytes, at, end);
    return true;
  }

  space(): void {
    if (this.#isInLine) this.#gap = SPACE;
  }

  /** The start or the end of a block. */
  blockEdge(): void {
    if (this.#row) this.#row.isBroken = this.#row.cellLines > 0;
    else this.endLine();
  }

  openRow(): void {
    this.endLine();
    this.#row = { cells: 0, bars: 0, cellLines: 0, isBroken: false };
    this.#rows.push(this.#row);
  }

  closeRow(): void {
    this.endLine();
    this.#rows.pop();
    this.#row = this.#rows.at(-1);
  }

  openCell(): void {
    const row = this.#row;
    if (!row) return;
    // A cell of several lines is more likely a column of the page's layout than a value.
    if (row.cellLines > 1) this.endLine();
    if (row.cells++ > 0) row.bars++;
    row.cellLines = 0;
    row.isBroken = false;
  }

  endLine(): void {
    if (!this.#isInLine) return;
    this.#isInLine = false;
    this.#gap = LINE_FEED;
    this.#observer?.line();
  }

  #continueRow(row: Row): void {
    if (row.isBroken) this.endLine();
    if (row.isBroken || row.cellLines === 0) row.cellLines++;
    row.isBroken = false;
    for (; row.bars > 0; row.bars--) {
      this.space();
      this.#copy(BAR, 0, BAR.length);
    }
  }

  /** The text starts with something other than white space. */
  #copy(bytes: Buffer, start: number, end: number): void {
    const most = this.#length + 1 + end - start;
    if (most > this.#out.length) this.#grow(most);
    const out = this.#out;
    const words = end - start >= LONG_BYTES ? this.#viewOf(bytes) : undefined;
    let length = this.#length;
    let gap = this.#gap;
    for (let at = start; at < end; ) {
      const width = spaceBytesAt(bytes, at);
      if (width > 0) {
        gap = SPACE;
        at += width;
        continue;
      }
      if (gap !== NO_GAP) out[length++] = gap;
      gap = NO_GAP;
      out[length++] = bytes[at++] as number;
      if (!words || (bytes[at - 1] as number) >= 0x80) continue;
      const copied = copyTidyAscii(words, at, end, this.#outView, length);
      at += copied;
      length += copied;
    }
    this.#length = length;
    this.#gap = gap;
    this.#isInLine = true;
  }

  #viewOf(bytes: Buffer): DataView {
    if (this.#source?.bytes !== bytes) this.#source = { bytes, view: viewOf(bytes) };
    return this.#source.view;
  }

  #grow(least: number): void {
    const out = Buffer.allocUnsafe(Math.max(least, 2 * this.#out.length));
    out.set(this.text);
    this.#out = out;
    this.#outView = viewOf(out);
  }
}
