import type { View } from './backend.ts';
import { closed } from './errors.ts';
import type { IndexSet } from './indexes/definition.ts';
import type { Schema } from './schema/definition.ts';
import { identityOf, type Table } from './table.ts';
import { TableReader } from './table-reader.ts';
import type { Committer } from './writes/committer.ts';

/**
 * Every table as it was at one moment, ages included. Until it is closed it keeps that moment's files on disk.
 *
 * @example
 * using snapshot = db.snapshot();
 * const row = await snapshot.of(pages).get('com.cnn.www');
 */
export class Snapshot {
  readonly #committer: Committer;
  readonly #view: View;
  #closed = false;

  /** @internal */
  constructor(committer: Committer) {
    this.#committer = committer;
    this.#view = committer.backend.view();
    this.#view.pin?.();
  }

  of<S extends Schema, K, I extends IndexSet>(table: Table<S, K, I>): TableReader<S, K, I> {
    const acquire = (): View => {
      if (this.#closed) throw closed('snapshot');
      return this.#view;
    };
    return new TableReader(identityOf(table, this.#committer), { acquire, release() {} }, this.#committer.functions);
  }

  close(): void {
    this.#closed = true;
    this.#view.release();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
