// Lays visible text out in lines. A block is a line, and so is a table's row, with a bar before each cell but the first.
import { tidy } from '../links/link-collector.ts';

const NOT_BLANK = /\S/;

/** Told of each piece of text that is not blank, and of the end of each line that has any. */
export interface LineObserver {
  words(text: string): void;
  line(text: string): void;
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
  readonly lines: string[] = [];
  readonly #observer: LineObserver | undefined;
  readonly #rows: Row[] = [];
  #row: Row | undefined;
  #line = '';

  constructor(observer?: LineObserver) {
    this.#observer = observer;
  }

  /** Returns whether the text has more than white space. */
  write(text: string): boolean {
    if (text === '\n' || !NOT_BLANK.test(text)) {
      if (text) this.space();
      return false;
    }
    const row = this.#row;
    if (row) {
      if (row.isBroken) this.endLine();
      if (row.isBroken || row.cellLines === 0) row.cellLines++;
      this.#line += row.bars > 0 ? `${' |'.repeat(row.bars)} ` : '';
      row.bars = 0;
      row.isBroken = false;
    }
    this.#line += text;
    this.#observer?.words(text);
    return true;
  }

  space(): void {
    if (this.#line) this.#line += ' ';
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
    if (!this.#line) return;
    const line = tidy(this.#line);
    this.#line = '';
    this.lines.push(line);
    this.#observer?.line(line);
  }
}
