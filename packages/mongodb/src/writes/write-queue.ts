import { setImmediate } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { limits } from '../limits.ts';
import type { Transactor } from './transactor.ts';
import type { Verdict, Write } from './write.ts';

interface Waiting {
  readonly write: Write;
  /** What must be done before its transaction. */
  readonly ready: Promise<unknown> | undefined;
  readonly resolve: (verdict: Verdict) => void;
  readonly reject: (error: unknown) => void;
}

/** Commits writes in the order given. All that arrive during one transaction share the next. */
export class WriteQueue {
  readonly #transactor: Transactor;
  readonly #waiting: Waiting[] = [];
  #running = false;
  #last: Promise<unknown> = Promise.resolve();

  constructor(transactor: Transactor) {
    this.#transactor = transactor;
  }

  add(write: Write, ready?: Promise<unknown>): Promise<Verdict> {
    const verdict = new Promise<Verdict>((resolve, reject) => this.#waiting.push({ write, ready, resolve, reject }));
    ready?.catch(() => {});
    this.#last = verdict.catch(() => {});
    if (!this.#running) void this.#drain();
    return verdict;
  }

  /** Resolves when the writes that were added so far have ended, however they did. */
  async idle(): Promise<void> {
    await this.#last;
  }

  async #drain(): Promise<void> {
    this.#running = true;
    while (this.#waiting.length > 0) {
      await setImmediate();
      const group = this.#takeGroup();
      try {
        await Promise.all(group.map(({ ready }) => ready));
        const verdicts = await this.#transactor.commit(group.map(({ write }) => write));
        for (const [index, { resolve }] of group.entries()) resolve(verdicts[index] as Verdict);
      } catch (error) {
        for (const { reject } of group) reject(error);
        // Those behind have waited for the cluster too, and must not each wait as long again.
        if (error instanceof WebtableError && error.code === 'UNAVAILABLE' && group[0]?.write.consistency !== 'all')
          for (const { reject } of this.#waiting.splice(0)) reject(error);
      }
    }
    this.#running = false;
  }

  #takeGroup(): Waiting[] {
    const { consistency } = (this.#waiting[0] as Waiting).write;
    let edits = 0;
    let bytes = 0;
    const end = this.#waiting.findIndex(({ write }, index) => {
      edits += write.edits.length;
      bytes += write.bytes;
      const fits = edits <= limits.groupMutations && bytes <= limits.groupBytes;
      return index > 0 && !(fits && write.consistency === consistency);
    });
    return this.#waiting.splice(0, end < 0 ? Infinity : end);
  }
}
