// Invariant: a group is run again only when it is certain not to have committed. While that is in doubt, only the
// commit is repeated, which MongoDB answers with the first one's outcome. So no counter is added to twice.
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '@webtable/engine/backend';
import type { ClientSession } from 'mongodb';
import type { Connection } from '../connection.ts';
import { commitConcern, reachEveryMember } from '../consistency.ts';
import { among, type Named, type Stored, splitIds, splitRanges, WITHOUT_LARGE_VALUES, within } from '../documents.ts';
import { isFailure, mayPass, wasAborted } from '../failures.ts';
import { limits } from '../limits.ts';
import { unpackDependents } from '../packing/unpack.ts';
import type { SchemaKeeper } from '../schema-keeper.ts';
import { listChanges } from '../watch/change-list.ts';
import { OwnGates } from './own-gates.ts';
import { Plan } from './plan.ts';
import type { Verdict, Write } from './write.ts';

/** Commits groups of writes, one at a time. */
export class Transactor {
  readonly #connection: Connection;
  readonly #schema: SchemaKeeper;
  readonly #clock: Clock;
  readonly #overwritten = new Set<number>();
  readonly gates: OwnGates;
  /** Low slots are preferred, so that a counter has about as many shares as there are writers. */
  #slot = 0;
  #slotsTried = 1;

  constructor(connection: Connection, schema: SchemaKeeper, clock: Clock) {
    this.#connection = connection;
    this.#schema = schema;
    this.#clock = clock;
    this.gates = new OwnGates(connection, schema);
  }

  /** The writes are all of one consistency. */
  async commit(writes: readonly Write[]): Promise<Verdict[]> {
    const everywhere = writes[0]?.consistency === 'all';
    if (everywhere) await reachEveryMember(this.#connection, 'UNAVAILABLE');
    for (let overwrites = false; ; ) {
      await this.#schema.unpaused();
      const gate = await this.gates.choose(writes);
      const outcome = await this.#connection.inSession('write to', (session) =>
        this.#attempt(session, writes, gate, overwrites).catch((error: unknown) => {
          if (isFailure(error, 'blocked')) this.#tryAnotherSlot(writes);
          throw error;
        }),
      );
      if (outcome === 'refused') await this.gates.recover(gate);
      else if (outcome === 'again') continue;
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
    gate: Named,
    overwrites: boolean,
  ): Promise<Verdict[] | 'again' | 'refused' | 'overwrites'> {
    const { cells, time, placement } = this.#connection;
    const { isPaused, lostPause, state: schema } = this.#schema;
    if (isPaused) return 'again';
    const mayOverwrite = (store: number): boolean => overwrites || this.#overwritten.has(store);
    const setting = { schema, placement, lostPause, slot: this.#slot, now: this.#clock.now(), mayOverwrite };
    const sync = writes.some((write) => write.sync);
    const writeConcern = commitConcern((writes[0] as Write).consistency, sync);
    session.startTransaction({ readConcern: 'snapshot', writeConcern });
    await this.gates.begin(session, gate, writes);

    const plan = new Plan(writes, setting);
    const found: Stored[][] = [];
    for (const slice of splitRanges(plan.needs())) {
      const options = { session, hint: '_id_', projection: WITHOUT_LARGE_VALUES, batchSize: limits.statementKeys };
      found.push(await cells.find(within(slice), options).toArray());
    }
    const verdicts = plan.work(found.flat());
    for (const store of plan.overwritten) this.#overwritten.add(store);
    for (const slice of splitIds(plan.deletes.values()))
      await cells.deleteMany(among(slice), { session, hint: '_id_' });
    if (!(await unpackDependents(this.#connection, session, plan.bases))) return 'again';
    try {
      if (plan.inserts.size > 0) await cells.insertMany([...plan.inserts.values()], { session, ordered: false });
    } catch (error) {
      if (isFailure(error, 'duplicate') && !overwrites) return 'overwrites';
      throw error;
    }
    const changes = listChanges(plan, time);
    if (!(await this.gates.pass(session, gate, { epoch: schema.epoch, clock: setting.now }, changes))) return 'refused';
    await this.#commit(session);
    return verdicts;
  }

  /** The conflict may have been with another process that adds to the same shares. */
  #tryAnotherSlot(writes: readonly Write[]): void {
    if (!writes.some(({ edits }) => edits.some(({ kind }) => kind === 'add'))) return;
    this.#slotsTried = Math.min(limits.shares, this.#slotsTried + 1);
    this.#slot = Math.floor(Math.random() * this.#slotsTried);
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
