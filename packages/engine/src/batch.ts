import { checkOptions } from './arguments.ts';
import { invalid } from './errors.ts';
import { checkSize, limits } from './limits.ts';
import type { TableIdentity } from './reads/source.ts';
import type { FamilyName, FamilyOfType, QualifierOf, QualifierOfType, Schema, ValueOf } from './schema/definition.ts';
import { type AnyTable, identityOf, type TableOf } from './table.ts';
import type { Committer } from './writes/committer.ts';
import { type Operation, OperationBuilder, type Step } from './writes/operations.ts';
import { Packs } from './writes/packs.ts';
import {
  type CellsToPut,
  type Deletion,
  type RowMutation,
  type TimestampOption,
  WRITE_OPTIONS,
  type WriteOptions,
} from './writes/shapes.ts';

/**
 * Writes to any rows of any tables, applied in order, all or none. Those without a timestamp share one.
 * A write that is refused throws at once, and the batch can then no longer be committed.
 *
 * @example
 * await db.batch().put(posts, id, { post: { text } }).increment(users, 'ada', 'stats', 'posts').commit();
 */
export class Batch {
  readonly #committer: Committer;
  readonly #operations: Operation[] = [];
  readonly #packs: Packs;
  #bytes = 0;
  #spent: string | undefined;

  /** @internal */
  constructor(committer: Committer) {
    this.#committer = committer;
    this.#packs = new Packs(committer.backend, this.#operations);
  }

  /** The size of its keys and values so far, which `limits.batchBytes` bounds. */
  get bytes(): number {
    return this.#bytes;
  }

  put<S extends Schema, K>(
    table: TableOf<S, K>,
    key: NoInfer<K>,
    cells: NoInfer<CellsToPut<S>>,
    options?: TimestampOption,
  ): this {
    const identity = this.#begin(table);
    const layout = this.#committer.layout(identity);
    const build = new OperationBuilder(identity, layout, key);
    if (options !== undefined) checkOptions("a batch's put()", options, ['timestamp']);
    const packed = this.#packs.forPut(identity, layout);
    const steps = build.put(cells, options?.timestamp, packed);
    if (!packed) this.#operations.push(build.finish(steps));
    return this.#end(build);
  }

  delete<S extends Schema, K>(table: TableOf<S, K>, key: NoInfer<K>, what?: NoInfer<Deletion<S>>): this {
    return this.#add(table, key, (build) => [what === undefined ? { kind: 'delete-row' } : build.delete(what)]);
  }

  mutate<S extends Schema, K>(table: TableOf<S, K>, key: NoInfer<K>, mutation: NoInfer<RowMutation<S>>): this {
    return this.#add(table, key, (build) => build.mutate(mutation));
  }

  increment<S extends Schema, K, F extends FamilyOfType<S, 'counter'>>(
    table: TableOf<S, K>,
    key: NoInfer<K>,
    family: F,
    qualifier: QualifierOfType<S[F], 'counter'>,
    by = 1,
  ): this {
    return this.#add(table, key, (build) => [build.increment(family, qualifier, by)]);
  }

  append<
    S extends Schema,
    K,
    F extends FamilyOfType<S, 'text' | 'bytes'>,
    Q extends QualifierOfType<S[F], 'text' | 'bytes'> = QualifierOfType<S[F], 'text' | 'bytes'>,
  >(table: TableOf<S, K>, key: NoInfer<K>, family: F, qualifier: Q, value: ValueOf<S[F], Q>): this {
    return this.#add(table, key, (build) => [build.append(family, qualifier, value)]);
  }

  /**
   * Makes `commit` throw `CONFLICT`, and write nothing, unless this is the column's newest value just before the batch.
   * `undefined` expects it to have none. Values are compared as they are stored, so JSON's fields must be in one order.
   */
  expect<S extends Schema, K, F extends FamilyName<S>, Q extends QualifierOf<S[F]> = QualifierOf<S[F]>>(
    table: TableOf<S, K>,
    key: NoInfer<K>,
    family: F,
    qualifier: Q,
    value: ValueOf<S[F], Q> | undefined,
  ): this {
    this.#add(table, key, (build) => [build.expect(family, qualifier, value)]);
    this.#operations.unshift(this.#operations.pop() as Operation);
    return this;
  }

  async commit(options: WriteOptions = {}): Promise<void> {
    checkOptions('commit()', options, WRITE_OPTIONS);
    this.#committer.require('atomic batches', 'a batch');
    this.#spend('was committed already');
    const packs = this.#packs.all;
    try {
      await this.#committer.commit(this.#operations, options, { discardResult: true, packs });
    } finally {
      for (const { puts } of packs) puts.release();
    }
  }

  #spend(why: string): void {
    if (this.#spent) throw invalid(`This batch ${this.#spent}. Start another.`);
    this.#spent = why;
  }

  #add(table: AnyTable, key: unknown, encode: (build: OperationBuilder) => Step[]): this {
    const identity = this.#begin(table);
    const build = new OperationBuilder(identity, this.#committer.layout(identity), key);
    this.#packs.exclude(identity);
    this.#operations.push(build.finish(encode(build)));
    return this.#end(build);
  }

  /** The batch stays spent if the write throws before `#end`. */
  #begin(table: AnyTable): TableIdentity {
    this.#spend('had a write that was refused');
    return identityOf(table, this.#committer);
  }

  #end({ bytes }: OperationBuilder): this {
    this.#bytes += bytes;
    checkSize('A batch', this.#bytes, limits.batchBytes);
    this.#spent = undefined;
    return this;
  }
}
