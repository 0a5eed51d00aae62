// Invariant: a group is run again only when it is certain not to have committed. While that is in doubt, only the
// commit is repeated, which MongoDB answers with the first one's outcome. So no counter is added to twice.
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '@webtable/engine/backend';
import type { ClientSession } from 'mongodb';
import type { Connection } from '../connection.ts';
import { commitConcern, reachEveryMember } from '../consistency.ts';
import { among, type Stored, splitIds, splitRanges, within } from '../documents.ts';
import { isFailure, mayPass, wasAborted } from '../failures.ts';
import { limits } from '../limits.ts';
import type { SchemaKeeper } from '../schema-keeper.ts';
import { Plan } from './plan.ts';
import type { Verdict, Write } from './write.ts';

/** Commits groups of writes, one at a time. */
export class Transactor {
  readonly #connection: Connection;
  readonly #schema: SchemaKeeper;
  readonly #clock: Clock;
  readonly #overwritten = new Set<number>();
  /** Low gates are preferred, so that a counter has about as many shares as there are writers. */
  #gate = 0;
  #gatesTried = 1;

  constructor(connection: Connection, schema: SchemaKeeper, clock: Clock) {
    this.#connection = connection;
    this.#schema = schema;
    this.#clock = clock;
  }

  /** The writes are all of one consistency. */
  async commit(writes: readonly Write[]): Promise<Verdict[]> {
    const everywhere = writes[0]?.consistency === 'all';
    if (everywhere) await reachEveryMember(this.#connection, 'UNAVAILABLE');
    for (let overwrites = false; ; ) {
      await this.#schema.unpaused();
      const outcome = await this.#connection.persist('write to', () =>
        this.#connection.client.withSession((session) => this.#attempt(session, writes, overwrites)),
      );
      if (outcome === 'behind') await this.#schema.refresh();
      else if (outcome === 'overwrites') overwrites = true;
      else {
        if (everywhere) await reachEveryMember(this.#connection, 'OUTCOME_UNKNOWN');
        return outcome;
      }
    }
  }

  /** Ending the session aborts a transaction that did not reach its commit. */
  async #attempt(
    session: ClientSession,
    writes: readonly Write[],
    overwrites: boolean,
  ): Promise<Verdict[] | 'behind' | 'overwrites'> {
    const { cells } = this.#connection;
    if (this.#schema.isPaused) return 'behind';
    const mayOverwrite = (store: number): boolean => overwrites || this.#overwritten.has(store);
    const setting = { schema: this.#schema.state, gate: this.#gate, now: this.#clock.now(), mayOverwrite };
    const sync = writes.some((write) => write.sync);
    const writeConcern = commitConcern((writes[0] as Write).consistency, sync);
    session.startTransaction({ readConcern: 'snapshot', writeConcern });
    if (!(await this.#pass(session, setting.schema.epoch, setting.now))) return 'behind';

    const plan = new Plan(writes, setting);
    const found: Stored[][] = [];
    for (const slice of splitRanges(plan.needs())) {
      const options = { session, hint: '_id_', projection: { b: 0 }, batchSize: limits.statementKeys };
      found.push(await cells.find(within(slice), options).toArray());
    }
    const verdicts = plan.work(found.flat());
    for (const store of plan.overwritten) this.#overwritten.add(store);
    for (const slice of splitIds(plan.deletes.values()))
      await cells.deleteMany(among(slice), { session, hint: '_id_' });
    try {
      if (plan.inserts.size > 0) await cells.insertMany([...plan.inserts.values()], { session, ordered: false });
    } catch (error) {
      if (isFailure(error, 'duplicate') && !overwrites) return 'overwrites';
      throw error;
    }
    await this.#commit(session);
    return verdicts;
  }

  /** False if the schema has changed. */
  async #pass(session: ClientSession, epoch: number, clock: number): Promise<boolean> {
    try {
      const { matchedCount } = await this.#connection.gates.updateOne(
        { _id: this.#gate, epoch: { $lte: epoch } },
        { $set: { epoch }, $max: { clock }, $inc: { passes: 1 } },
        { session },
      );
      return matchedCount > 0;
    } catch (error) {
      if (isFailure(error, 'blocked')) {
        this.#gatesTried = Math.min(limits.gates, this.#gatesTried + 2);
        this.#gate = Math.floor(Math.random() * this.#gatesTried);
      }
      throw error;
    }
  }

  async #commit(session: ClientSession): Promise<void> {
    for (const deadline = performance.now() + this.#connection.retryMs; ; await setTimeout(limits.retryPauseMs)) {
      try {
        return await session.commitTransaction();
      } catch (error) {
        if (wasAborted(error)) throw error;
        if (!mayPass(error) || performance.now() >= deadline)
          throw this.#connection.failure('learn whether a write was stored in', error, 'OUTCOME_UNKNOWN');
      }
    }
  }
}
