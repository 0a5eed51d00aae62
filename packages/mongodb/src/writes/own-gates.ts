import { randomUUID } from 'node:crypto';
import type { ClientSession } from 'mongodb';
import type { Connection } from '../connection.ts';
import { among, GATE_STORE, type Gate, idOf, type Named } from '../documents.ts';
import { removeGates } from '../gates.ts';
import { limits } from '../limits.ts';
import { hashOf, rowPlace } from '../placement.ts';
import type { SchemaKeeper } from '../schema-keeper.ts';
import { type ChangeList, transactionName } from '../watch/change-list.ts';
import type { Edit, Write } from './write.ts';

const pick = <T>(items: readonly T[]): T | undefined => items[Math.floor(Math.random() * items.length)];

function placeOf(edit: Edit): string {
  if (edit.kind === 'put') return edit.cell.r;
  return rowPlace('key' in edit ? edit.key : 'column' in edit ? edit.column : edit.start);
}

/** The `r` of any one of the rows that the writes have. */
function anyPlace(writes: readonly Write[]): string {
  const { edits, reading } = pick(writes) as Write;
  const edit = pick(edits);
  return edit ? placeOf(edit) : (reading?.locks[0]?.r ?? '');
}

/** A number for an `r`, in the order in which MongoDB cuts a collection into ranges. */
type Position = (place: string) => bigint;

function alphabetical(place: string): bigint {
  const length = limits.shardKeyBytes + 1;
  return BigInt(`0x${Buffer.from(place.padEnd(length, '\0'), 'latin1').toString('hex')}`);
}

async function positionIn(connection: Connection): Promise<Position> {
  const indexes = await connection.persist('write to', () => connection.cells.indexes());
  return indexes.some(({ key }) => key.r === 'hashed') ? hashOf : alphabetical;
}

interface OwnGate extends Named {
  readonly position: bigint;
}

/**
 * This process's gates. Each lies beside a row that it has written, and a transaction passes the one nearest to a row of
 * its own. So gates are written where the rows are, and seldom bring another shard into a transaction.
 */
export class OwnGates {
  readonly #connection: Connection;
  readonly #schema: SchemaKeeper;
  /** The one that was used longest ago comes first. */
  readonly #gates = new Set<OwnGate>();
  #positionOf: Position | undefined;
  #openedMs = 0;
  #opening: Promise<unknown> | undefined;
  /** The epoch under which a gate was last tried. */
  #epoch = 0;

  constructor(connection: Connection, schema: SchemaKeeper) {
    this.#connection = connection;
    this.#schema = schema;
  }

  /** Call it before the transaction begins, and take the schema afterwards. */
  async choose(writes: readonly Write[]): Promise<OwnGate> {
    const place = anyPlace(writes);
    this.#positionOf ??= await positionIn(this.#connection);
    const position = this.#positionOf(place);
    const distance = (gate: OwnGate): bigint => (gate.position - position) * (gate.position < position ? -1n : 1n);
    const [nearest] = [...this.#gates].sort((a, b) => Number(distance(a) - distance(b)));
    const waitMs = this.#gates.size < limits.gates ? limits.nextGateMs : limits.replaceGateMs;
    const isDue = nearest && nearest.r !== place && performance.now() - this.#openedMs >= waitMs;
    if (isDue) this.#openMeanwhile(place, position);
    const gate = nearest ?? (await this.#open(place, position));
    this.#gates.delete(gate);
    this.#gates.add(gate);
    return gate;
  }

  /**
   * Makes the first request of the session's transaction, if it may span shards. The shard of that request coordinates the
   * commit, and a request to several would give this work to the same one every time.
   */
  async begin(session: ClientSession, { _id, r }: Named, writes: readonly Write[]): Promise<void> {
    const place = anyPlace(writes);
    if (this.#positionOf === hashOf && writes.some(({ edits }) => edits.some((edit) => placeOf(edit) !== place)))
      await this.#connection.gates.findOne({ _id, r }, { session, hint: '_id_', projection: { _id: 1 } });
  }

  /** Writes the gate in the session's transaction, once for each piece of the list. False if it has been raised or removed. */
  async pass(
    session: ClientSession,
    { _id, r }: Named,
    { epoch, clock }: Pick<Gate, 'epoch' | 'clock'>,
    { stores, pieces }: ChangeList,
  ): Promise<boolean> {
    this.#epoch = epoch;
    const transaction = transactionName(session);
    for (const [piece, changes] of pieces.entries()) {
      const { matchedCount } = await this.#connection.gates.replaceOne(
        { _id, r, epoch: { $lte: epoch } },
        { r, epoch, clock, transaction, stores, changes, piece, pieces: pieces.length },
        { session },
      );
      if (matchedCount === 0) return false;
    }
    return true;
  }

  /** After `pass` has failed. Unless the schema has changed, the gate is gone. */
  async recover(gate: OwnGate): Promise<void> {
    await this.#schema.refresh(true);
    if (this.#schema.state.epoch === this.#epoch) this.#gates.delete(gate);
  }

  async close(): Promise<void> {
    await this.#opening;
    await this.#remove([...this.#gates]);
  }

  /** No write waits for it, and one that fails is not missed. */
  #openMeanwhile(place: string, position: bigint): void {
    this.#opening ??= this.#open(place, position)
      .catch(() => {})
      .finally(() => {
        this.#opening = undefined;
      });
  }

  async #open(r: string, position: bigint): Promise<OwnGate> {
    const _id = idOf(GATE_STORE, 'gate', randomUUID());
    const gate = { _id, r, position };
    const $setOnInsert = { epoch: this.#schema.state.epoch, clock: 0 };
    await this.#connection.inSession('write to', (session) =>
      this.#connection.gates.updateOne({ _id, r }, { $setOnInsert }, { session, upsert: true }),
    );
    await this.#schema.refresh(true);
    this.#openedMs = performance.now();
    this.#gates.add(gate);
    await this.#remove([...this.#gates].slice(0, -limits.gates));
    return gate;
  }

  async #remove(gates: readonly OwnGate[]): Promise<void> {
    for (const gate of gates) this.#gates.delete(gate);
    if (gates.length > 0) await removeGates(this.#connection, among(gates), this.#schema.state.clockReset?.id);
  }
}
