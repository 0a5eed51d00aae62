import { type Binary, type Span, toBytes } from '../../keys/binary.ts';
import { tuning } from '../../limits.ts';
import { ByteReader } from '../disk/bytes.ts';
import { HEADER_BYTES } from '../disk/frame.ts';
import type { Layer } from '../layer.ts';
import { BATCHES_AT, type Commit, type EncodedCommit, encodeCommit, type StoredCommit } from '../log/commit.ts';
import { PUT } from '../log/kinds.ts';
import { Arena } from './arena.ts';
import { CellList } from './cell-list.ts';
import { Records } from './records.ts';
import { Tree } from './tree.ts';

class Share {
  readonly cells: CellList;
  readonly deletions = new Tree<Binary>(toBytes);
  /** The latest snapshot, while it is still current. */
  layer: Layer | undefined;
  /** The size of the keys and values that were logged for it. */
  loggedBytes = 0;

  constructor(arena: Arena) {
    this.cells = new CellList(new Records(arena));
  }

  delete(span: Span): void {
    this.cells.delete(span);
    this.hideOlder(span);
  }

  hideOlder(span: Span): void {
    let { start, end } = span;
    const cursor = this.deletions.snapshot()?.cursor();
    for (cursor?.seek(span.start); cursor?.key !== undefined; cursor.next()) {
      const otherStart = cursor.value().toString('latin1');
      if (otherStart > span.end) break;
      if (otherStart <= span.start && cursor.key >= span.end) return;
      if (otherStart < start) start = otherStart;
      if (cursor.key > end) end = cursor.key;
    }
    this.deletions.delete({ start, end });
    this.deletions.set(end, start);
  }
}

/** The writes of one log, sorted. */
export class Memtable {
  readonly log: number;
  /** Roughly the memory that it has taken, and never less than its log's size. */
  bytes = 0;
  /** The number of the last commit in it or before it. */
  sequence: number;
  /** Whether a read has seen it, and so may hold some of its bytes. */
  wasRead = false;
  /** The buffer that it was given to fill. */
  readonly buffer: Buffer | undefined;
  readonly #arena: Arena;
  readonly #shares = new Map<number, Share>();

  constructor(log: number, sequence: number, buffer?: Buffer) {
    this.buffer = buffer;
    this.#arena = new Arena(buffer);
    this.log = log;
    this.sequence = sequence;
  }

  /** Lays out the frame for the log where the memtable will keep it. It is good until the next call. */
  encode(commit: Commit): EncodedCommit {
    return encodeCommit(commit, (bytes) => this.#arena.room(bytes));
  }

  /** Takes the commit that was encoded last. */
  apply({ sequence, frame }: Pick<EncodedCommit, 'sequence' | 'frame'>): void {
    for (const input = new ByteReader(frame, BATCHES_AT); !input.done; )
      for (let left = input.varint(); left > 0; left--) this.#applyNext(input);
    this.#arena.filled += frame.length;
    this.bytes += frame.length;
    this.sequence = sequence;
  }

  replay({ sequence, payload }: StoredCommit): void {
    const frame = this.#arena.room(HEADER_BYTES + payload.length);
    frame.set(payload, HEADER_BYTES);
    this.apply({ sequence, frame });
  }

  /** Lays one deletion over a span in which no cell of an older layer shows. That changes no answer, so it is not logged. */
  joinDeletions(store: number, span: Span): void {
    this.#change(store).hideOlder(span);
  }

  /** What the log holds for a store, if none of those cells is left. */
  deletedBytes(store: number): number {
    const share = this.#shares.get(store);
    return share && !share.cells.snapshot() ? share.loggedBytes : 0;
  }

  /** Each store's layer as it is now. It is good until the next write, or for ever after `freeze`. */
  snapshot(): Map<number, Layer> {
    const layers = new Map<number, Layer>();
    for (const [store, share] of this.#shares) {
      share.layer ??= { cells: share.cells.snapshot(), deletions: share.deletions.snapshot() };
      layers.set(store, share.layer);
    }
    return layers;
  }

  freeze(): void {
    for (const { cells, deletions } of this.#shares.values()) {
      cells.freeze();
      deletions.freeze();
    }
  }

  /** Reads one mutation of the frame that starts where the arena is filled to. */
  #applyNext(input: ByteReader): void {
    const isPut = input.varint() === PUT;
    const share = this.#change(input.varint());
    if (isPut) {
      const frameAt = this.#arena.filled;
      const keyBytes = input.varint();
      const keyAt = frameAt + input.offset;
      input.skip(keyBytes);
      const valueBytes = input.varint();
      share.cells.set(share.cells.records.add(keyAt, keyBytes, frameAt + input.offset, valueBytes));
      input.skip(valueBytes);
      share.loggedBytes += keyBytes + valueBytes;
      this.bytes += keyBytes + tuning.cellOverheadBytes;
    } else {
      const start = input.binary(input.varint());
      const end = input.binary(input.varint());
      if (start < end) share.delete({ start, end });
      share.loggedBytes += start.length + end.length;
      this.bytes += start.length + end.length + tuning.entryOverheadBytes;
    }
  }

  #change(store: number): Share {
    let share = this.#shares.get(store);
    if (!share) {
      share = new Share(this.#arena);
      this.#shares.set(store, share);
    }
    share.layer = undefined;
    return share;
  }
}
