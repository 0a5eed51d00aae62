import type { Batch, Database } from '@webtable/engine';

interface Group {
  readonly batch: Batch;
  readonly afterwards: (() => void)[];
  committed?: Promise<void>;
}

/** Gathers writes into one batch while the batch before it is being committed. Once one fails, all later ones do. */
export class GroupCommit {
  readonly #db: Database;
  readonly #checkLease: () => void;
  #open: Group;
  #last: Promise<void> = Promise.resolve();

  /** `checkLease` throws if this process may no longer write. */
  constructor(db: Database, checkLease: () => void) {
    this.#db = db;
    this.#checkLease = checkLease;
    this.#open = { batch: db.batch(), afterwards: [] };
  }

  /** What is added with no `await` in between is applied all or none. */
  get batch(): Batch {
    return this.#open.batch;
  }

  /** Runs once the open batch has been committed. */
  afterwards(action: () => void): void {
    this.#open.afterwards.push(action);
  }

  /** Resolves when all that has been added is committed. */
  commit(): Promise<void> {
    const group = this.#open;
    if (group.batch.bytes === 0) return this.#last;
    group.committed ??= this.#last = this.#last.then(async () => {
      this.#open = { batch: this.#db.batch(), afterwards: [] };
      this.#checkLease();
      await group.batch.commit();
      for (const action of group.afterwards) action();
    });
    return group.committed;
  }
}
