import type { Binary, Span } from '../../keys/binary.ts';
import type { Cursor, Layer } from '../layer.ts';
import { Deletions } from './deletions.ts';

interface Source {
  readonly depth: number;
  readonly cursor: Cursor;
}

/**
 * The cells that show through a stack of layers, within a span. Of two with one key, the newer layer's wins.
 * It stops on deleted cells too, with `hidden` set, so that a caller can bound its work in a long deleted stretch.
 */
export class MergedCursor {
  key: Binary | undefined;
  /** The deletion that hides the current cell, if any. */
  hidden: Span | undefined;
  readonly #sources: Source[] = [];
  readonly #deletions: Deletions;
  readonly #end: Binary;
  #top: Source | undefined;
  #tied = false;
  #placed = false;

  constructor(layers: readonly Layer[], span: Span, options: { row?: Binary; bulk?: boolean }) {
    const { row, bulk } = options;
    for (let depth = 0; depth < layers.length; depth++) {
      const cells = layers[depth]?.cells;
      if (cells && (row === undefined || cells.mayHold(row, span.start)))
        this.#sources.push({ depth, cursor: cells.cursor(bulk) });
    }
    this.#deletions = new Deletions(layers, bulk);
    this.#end = span.end;
  }

  value(): Buffer {
    return (this.#top as Source).cursor.value();
  }

  /** Moves to the first cell at or after `key`, in either direction. */
  seek(key: Binary): void {
    for (const { cursor } of this.#sources) cursor.seek(key);
    this.#placed = true;
    this.#findLeast();
  }

  /** Like `seek`, but never backwards, so layers that are already past `key` stay put. */
  skipTo(key: Binary): void {
    if (key >= this.#end) {
      this.key = undefined;
    } else if (this.#placed) {
      for (const { cursor } of this.#sources) if (cursor.key !== undefined && cursor.key < key) cursor.seek(key);
      this.#findLeast();
    } else {
      this.seek(key);
    }
  }

  next(): void {
    const top = this.#top as Source;
    if (this.hidden) {
      // What hides one layer's cell hides everything in that span from there down.
      const end = this.hidden.end;
      for (const { depth, cursor } of this.#sources) {
        if (depth >= top.depth && cursor.key !== undefined && cursor.key < end) cursor.seek(end);
      }
    } else if (this.#tied) {
      for (const { cursor } of this.#sources) if (cursor.key === this.key) cursor.next();
    } else {
      top.cursor.next();
    }
    this.#findLeast();
  }

  #findLeast(): void {
    let least = this.#end;
    let top: Source | undefined;
    for (const source of this.#sources) {
      const { key } = source.cursor;
      if (key === undefined) continue;
      if (key < least) {
        least = key;
        top = source;
        this.#tied = false;
      } else if (key === least) {
        this.#tied = true;
      }
    }
    this.#top = top;
    this.key = top && least;
    this.hidden = top && this.#deletions.hiding(least, top.depth);
  }
}
