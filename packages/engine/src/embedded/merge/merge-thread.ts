import { Worker } from 'node:worker_threads';
import { type ErrorCode, WebtableError } from '../../errors.ts';
import type { Directory } from '../disk/directory.ts';
import { diskFileSystem } from '../disk/file-system.ts';
import type { FileEntry } from '../disk/manifest.ts';
import { type FileMerge, mergeFiles } from './merge-files.ts';

export type Order = { readonly id: number } & ({ readonly merge: FileMerge } | { readonly abandon: true });

export interface Answer {
  readonly id: number;
  readonly written?: FileEntry;
  readonly failure?: { readonly code: ErrorCode; readonly message: string; readonly system?: { message: string } };
}

/** A merge keeps little on the heap, and under wider limits V8 lets more garbage gather. */
const HEAP = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256 };

/**
 * Merges on the real disk, on a worker thread that starts with the first job. If the thread dies, or cannot
 * start because a bundler left its file behind, they run on this one: writers would otherwise wait for ever.
 */
export class MergeThread {
  readonly #directory: Directory;
  readonly #waiting = new Map<number, (answer: Answer | undefined) => void>();
  readonly #inlineBytes: number;
  #worker: Worker | undefined;
  #lost = false;
  #jobs = 0;

  constructor(directory: Directory, inlineBytes: number) {
    this.#directory = directory;
    this.#inlineBytes = inlineBytes;
  }

  /** Whether a job of this size is for the thread. */
  takes(bytes: number): boolean {
    return this.#directory.fs === diskFileSystem && !this.#lost && bytes > this.#inlineBytes;
  }

  async merge(merge: FileMerge, signal: AbortSignal): Promise<FileEntry | undefined> {
    const answer = await this.#ask(merge, signal).catch(() => undefined);
    if (!answer) return mergeFiles(this.#directory, merge, signal);
    if (!answer.failure) return answer.written;
    const { code, message, system } = answer.failure;
    throw new WebtableError(code, message, system && { cause: Object.assign(new Error(), system) });
  }

  /** Call it when no job is running. */
  async close(): Promise<void> {
    await this.#worker?.terminate();
  }

  async #ask(merge: FileMerge, signal: AbortSignal): Promise<Answer | undefined> {
    this.#worker ??= this.#start();
    const worker = this.#worker;
    const id = this.#jobs++;
    const send = (order: Order): void => worker.postMessage(order);
    signal.addEventListener('abort', () => send({ id, abandon: true }));
    worker.ref();
    send({ id, merge });
    const answer = await new Promise<Answer | undefined>((resolve) => this.#waiting.set(id, resolve));
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) worker.unref();
    return answer;
  }

  #start(): Worker {
    const worker = new Worker(new URL('./merge-worker.js', import.meta.url), {
      workerData: this.#directory.path,
      execArgv: [],
      resourceLimits: HEAP,
    });
    worker.on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer));
    worker.on('error', () => {});
    worker.on('exit', () => {
      this.#lost = true;
      for (const resolve of this.#waiting.values()) resolve(undefined);
    });
    return worker;
  }
}
