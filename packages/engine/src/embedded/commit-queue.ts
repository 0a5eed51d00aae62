// Everything that touches the log goes through this queue, one step at a time. Writes that wait together share one
// frame and one sync. A write becomes visible only when it is about to be acknowledged.
import type { ApplyOptions, Mutation } from '../backend.ts';
import { tuning } from '../limits.ts';
import { Guards, type RowGuard } from './guards.ts';
import { bytesOf, countOf, type LoggedBatch } from './log/commit.ts';
import type { LogWriter } from './log/log-writer.ts';
import type { Tablet } from './tablet.ts';

interface Write extends LoggedBatch {
  readonly options: ApplyOptions;
  resolve(applied: boolean): void;
  reject(error: unknown): void;
}

type Task = () => Promise<void>;

export class CommitQueue {
  readonly guards = new Guards();
  readonly #tablet: Tablet;
  readonly #log: LogWriter;
  readonly #makeRoom: () => Promise<void> | undefined;
  #waiting: (Write | Task)[] = [];
  #running = false;

  /** `makeRoom` is called before each group, and returns a promise if writers must wait. */
  constructor(tablet: Tablet, log: LogWriter, makeRoom: () => Promise<void> | undefined) {
    this.#tablet = tablet;
    this.#log = log;
    this.#makeRoom = makeRoom;
  }

  write(mutations: readonly Mutation[], options: ApplyOptions): Promise<boolean> {
    const packed = options.packed as LoggedBatch['packed'];
    return new Promise((resolve, reject) => this.#push({ mutations, packed, options, resolve, reject }));
  }

  /** Runs `task` after every earlier write and before any later one. */
  exclusively(task: Task): Promise<void> {
    return new Promise((resolve, reject) => this.#push(() => task().then(resolve, reject)));
  }

  #push(item: Write | Task): void {
    this.#waiting.push(item);
    if (!this.#running) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#running = true;
    const { pacer } = this.#tablet;
    // Even when no rest is due, the await lets the other writes of this tick join the group.
    await (pacer.due ? pacer.rest() : undefined);
    while (this.#waiting.length > 0) {
      const items = this.#waiting;
      this.#waiting = [];
      for (let next = 0; next < items.length; ) {
        const item = items[next] as Write | Task;
        const group = groupFrom(items, next);
        next += Math.max(1, group.length);
        await (typeof item === 'function' ? item() : this.#commit(group));
        if (next < items.length && pacer.due) await pacer.rest();
      }
    }
    this.#running = false;
  }

  async #commit(group: readonly Write[]): Promise<void> {
    try {
      const room = this.#makeRoom();
      if (room) await room;
      const accepted = group.map((write) => this.#accept(write));
      const batches = group.filter((_, index) => accepted[index]);
      const { active, clock } = this.#tablet;
      const changes = batches.some((batch) => countOf(batch) > 0);
      const commit = changes && active.encode({ sequence: active.sequence + 1, clock: clock.now(), batches });
      const writing = commit && this.#log.append(commit.frame);
      const syncs = group.some((write) => write.options.sync);
      if (writing) await writing;
      if (syncs) await this.#log.sync();
      // A guard that was opened meanwhile has read what these writes are about to replace.
      if (writing || syncs) for (const batch of batches) this.guards.spoil(batch);
      if (commit) this.#tablet.apply(commit);
      for (const [index, write] of group.entries()) write.resolve(accepted[index] as boolean);
    } catch (error) {
      for (const write of group) write.reject(error);
    }
  }

  #accept(write: Write): boolean {
    if ((write.options.guard as RowGuard | undefined)?.stale) return false;
    this.guards.spoil(write);
    return true;
  }
}

/** The writes from `start` on that fit in one frame, and always the first. */
function groupFrom(items: readonly (Write | Task)[], start: number): Write[] {
  const group: Write[] = [];
  for (let index = start, bytes = 0; bytes < tuning.groupBytes; index++) {
    const item = items[index];
    if (!item || typeof item === 'function') break;
    if (group.push(item) === items.length) break;
    bytes += bytesOf(item) + countOf(item) * tuning.entryOverheadBytes;
  }
  return group;
}
