import type { Binary, Catalog, Guard, View } from '@webtable/engine/backend';
import { onlyId, type Stored } from '../documents.ts';
import { ClusterView } from '../reads/cluster-view.ts';
import type { Finder } from '../reads/finder.ts';
import type { SchemaKeeper } from '../schema-keeper.ts';
import { lockOf } from './plan.ts';
import type { Reading } from './write.ts';

/** Reads rows and their locks at one moment. The write's transaction then checks that the locks' marks are the same. */
export class RowGuard implements Guard {
  readonly catalog: Catalog;
  readonly clockReset: string | undefined;
  readonly #schema: SchemaKeeper;
  readonly #takeMoment: () => Promise<Finder>;
  readonly #view: View;
  readonly #locks = new Map<string, Promise<Stored>>();
  #moment: Promise<Finder> | undefined;
  #epoch = 0;

  constructor(schema: SchemaKeeper, now: number, takeMoment: () => Promise<Finder>) {
    this.catalog = schema.catalog;
    this.clockReset = schema.state.clockReset?.id;
    this.#schema = schema;
    this.#takeMoment = takeMoment;
    this.#view = new ClusterView(this.catalog, now, () => this.#moment as Promise<Finder>);
  }

  async add(store: number, row: Binary): Promise<void> {
    const lock = lockOf(store, row);
    if (this.#locks.has(lock._id)) return;
    await this.#schema.guard(store);
    if (!this.#moment) {
      this.#epoch = this.#schema.state.epoch;
      this.#moment = this.#schema.drain().then(this.#takeMoment);
    }
    // Not awaited, so that it shares a query with the row.
    const found = (await this.#moment).range(onlyId(lock), 2).then(({ documents }) => documents[0] ?? lock);
    found.catch(() => {});
    this.#locks.set(lock._id, found);
  }

  view(): View {
    return this.#view;
  }

  async reading(): Promise<Reading | undefined> {
    return this.#locks.size > 0 ? { epoch: this.#epoch, locks: await Promise.all(this.#locks.values()) } : undefined;
  }

  release(): void {}
}
