import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import type { MongoServerError } from 'mongodb';
import { EVERY_MEMBER } from '../consistency.ts';
import { limits } from '../limits.ts';
import { addressOf, launch } from './launch.ts';
import {
  HOST,
  inspect,
  isRunning,
  logOf,
  type Member,
  type Planned,
  processOf,
  readPlan,
  withAdmin,
  writePlan,
} from './members.ts';

export const DEFAULT_PORT = 27_100;
const POLL_MS = 150;

/** The documents that a shard's primary has written since it started, by MongoDB's own count. */
export interface ShardWrites {
  readonly shard: string;
  readonly inserted: number;
  readonly updated: number;
  readonly deleted: number;
}

async function until(what: string, isDone: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + limits.localStartMs; !(await isDone()); await setTimeout(POLL_MS))
    if (Date.now() > deadline) throw new WebtableError('UNAVAILABLE', `Gave up waiting for ${what}.`);
}

/**
 * A sharded cluster on this machine, on loopback only: a router, a config server, a shard of three and shards of one.
 * It runs `mongod` and `mongos` from the PATH, and they go on running until `stop`.
 *
 * @example
 * const cluster = await LocalCluster.start('cluster-data', { port: 0 });
 * const db = await open(`${cluster.url}/pages`);
 */
export class LocalCluster {
  readonly directory: string;
  /** The router's, without a database's name. */
  readonly url: string;
  readonly #plan: readonly Planned[];
  readonly #router: Planned;
  readonly #shards: readonly string[];

  private constructor(directory: string, plan: readonly Planned[]) {
    this.directory = fs.realpathSync(directory);
    this.#plan = plan;
    this.#router = plan[0] as Planned;
    this.#shards = [...new Set(plan.flatMap(({ set }) => (set?.startsWith('shard') ? set : [])))];
    this.url = `mongodb://${HOST}:${this.#router.port}`;
  }

  /** The cluster that was made in a directory, running or not. Throws `NOT_FOUND` if none was. */
  static at(directory: string): LocalCluster {
    const plan = readPlan(directory);
    if (plan) return new LocalCluster(directory, plan);
    throw new WebtableError('NOT_FOUND', `There is no cluster in ${path.resolve(directory)}.`);
  }

  /**
   * Makes a cluster, or starts whichever members of the directory's are not running. A new one has two `shards` by default.
   * It takes `port` and those after it, or free ones if `port` is 0, and keeps them for good.
   */
  static async start(
    directory: string,
    { port, shards }: { readonly port?: number; readonly shards?: number } = {},
  ): Promise<LocalCluster> {
    if (shards !== undefined && !(Number.isInteger(shards) && shards >= 1 && shards <= limits.localShards))
      throw new WebtableError(
        'INVALID_ARGUMENT',
        `A local cluster has from 1 to ${limits.localShards} shards, not ${shards}.`,
      );
    const cluster = new LocalCluster(
      directory,
      readPlan(directory) ?? (await writePlan(directory, port ?? DEFAULT_PORT, shards ?? 2)),
    );
    if (shards && shards !== cluster.#shards.length)
      throw new WebtableError(
        'INVALID_ARGUMENT',
        `The number of shards in ${cluster.directory} is ${cluster.#shards.length}, and cannot change. Make a cluster in another directory.`,
      );
    if (port && port !== cluster.#router.port)
      throw new WebtableError(
        'INVALID_ARGUMENT',
        `The cluster in ${cluster.directory} was made with port ${cluster.#router.port}, and cannot move to another.`,
      );
    await cluster.#start();
    return cluster;
  }

  /** Each process, with its id and its role at this moment. */
  members(): Promise<Member[]> {
    return Promise.all(this.#plan.map((member) => inspect(this.directory, member)));
  }

  /** Subtract one answer from a later one to see how a job's writes were spread. An election makes that meaningless. */
  async writes(): Promise<ShardWrites[]> {
    const members = await this.members();
    return Promise.all(
      this.#shards.map(async (shard) => {
        const primary = members.find(({ set, role }) => set === shard && role === 'primary');
        if (!primary) throw new WebtableError('UNAVAILABLE', `${shard} in ${this.directory} has no primary.`);
        const { metrics } = await withAdmin(primary, (admin) => admin.command({ serverStatus: 1 }));
        const { inserted, updated, deleted } = metrics.document;
        return { shard, inserted, updated, deleted };
      }),
    );
  }

  /** Resolves once every member has shut down. The data stays. */
  async stop(): Promise<void> {
    const running = (await this.members()).flatMap((member) => {
      const pid = processOf(this.directory, member);
      return pid === undefined ? [] : { member, pid };
    });
    // A router has no data, and its shutdown can wait for the servers that are shutting down with it.
    for (const { member, pid } of running) process.kill(pid, member.set ? 'SIGTERM' : 'SIGKILL');
    await until(
      'the cluster to stop',
      async () =>
        !running.some(({ member, pid }) => isRunning(this.directory, member, pid)) &&
        (await this.members()).every(({ role }) => role === 'stopped'),
    );
  }

  async #start(): Promise<void> {
    const children = new Map<Planned, ChildProcess>();
    const reach = (members: readonly Planned[], what: string, test: (found: Member[]) => boolean): Promise<void> =>
      until(`${what}. The logs are in ${this.directory}`, async () => {
        for (const [member, { exitCode, signalCode }] of children)
          if ((exitCode ?? signalCode) !== null)
            throw new WebtableError('IO_FAILED', `${member.name} stopped. See ${logOf(this.directory, member)}.`);
        return test(await Promise.all(members.map((member) => inspect(this.directory, member))));
      });
    const answer = (found: Member[]): boolean => found.every(({ role }) => role !== 'stopped');
    try {
      for (const member of await this.members())
        if (member.role === 'stopped') children.set(member, await launch(this.directory, this.#plan, member));
      await Promise.all(
        ['config', ...this.#shards].map(async (set) => {
          const members = this.#plan.filter((member) => member.set === set);
          await reach(members, `${set} to start`, answer);
          await this.#initiate(set, members);
          await reach(members, `${set} to elect a primary`, (found) => found.some(({ role }) => role === 'primary'));
        }),
      );
      await reach([this.#router], 'the router to start', answer);
      await this.#addShards();
    } catch (error) {
      for (const child of children.values()) child.kill('SIGKILL');
      throw error;
    }
  }

  async #initiate(set: string, members: readonly Planned[]): Promise<void> {
    const replSetInitiate = {
      _id: set,
      configsvr: set === 'config',
      members: members.map(({ name, port }, _id) => ({ _id, host: `${HOST}:${port}`, tags: { member: name } })),
      settings: {
        electionTimeoutMillis: limits.localElectionMs,
        heartbeatIntervalMillis: limits.localElectionMs / 3,
        getLastErrorModes: { [EVERY_MEMBER]: { member: members.length } },
      },
    };
    await withAdmin(members[0] as Planned, (admin) => admin.command({ replSetInitiate })).catch(
      (error: MongoServerError) => {
        if (error.codeName !== 'AlreadyInitialized') throw error;
      },
    );
  }

  #addShards(): Promise<void> {
    return withAdmin(this.#router, async (admin, client) => {
      for (const set of this.#shards) await admin.command({ addShard: addressOf(this.#plan, set), name: set });
      await client
        .db('config')
        .collection<{ _id: string }>('settings')
        .updateOne({ _id: 'chunksize' }, { $setOnInsert: { value: limits.localChunkMegabytes } }, { upsert: true });
    });
  }
}
