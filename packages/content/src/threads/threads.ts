// Spreads analysis over the cores that the main thread leaves free. Threads start only when there is work for them.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type BodySummary, summariseBody } from '../analysis/analyse.ts';
import { kindOf } from '../http/content-kind.ts';
import { limits } from '../limits.ts';
import type { Source } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { type Outline, outlineOf } from '../weigh/index.ts';
import { type MessageBatch, type Packable, pack, unpack } from './message-batches.ts';
import type { Answer, Question, Results } from './worker.ts';

const MOST = Math.min(limits.threads, availableParallelism() - 1);
const threads = new Set<Thread>();
let analysedBytes = 0;
let workerUrl: string | undefined;

class Thread {
  /** The size of the bodies that it has yet to answer for. */
  bytes = 0;
  readonly #worker: Worker;
  readonly #asked = new Map<
    number,
    { bytes: number; resolve(result: Answer[1], text: Buffer): void; reject(error: Error): void }
  >();
  readonly #idle = setTimeout(() => this.endIfIdle(), limits.threadIdleMs).unref();
  readonly #unsent: Packable<Question>[] = [];
  #unsentBytes = 0;
  #lastId = 0;

  constructor(url: string) {
    this.#worker = new Worker(new URL(url), {
      workerData: url,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    this.#worker.on('message', (answers: MessageBatch) => this.#answered(answers));
    this.#worker.on('error', (error) => {
      this.#end();
      for (const { reject } of this.#asked.values()) reject(error);
    });
    threads.add(this);
  }

  ask<Wants extends keyof Results>(
    wants: Wants,
    { url, type, role, body }: Source,
    rules: Rules,
  ): Promise<Results[Wants]> {
    const id = ++this.#lastId;
    if (this.#asked.size === 0) this.#worker.ref();
    this.bytes += body.length;
    this.#unsentBytes += body.length;
    this.#unsent.push([{ url, type, role, id, rules, wants }, body]);
    if (this.#unsentBytes >= limits.threadBatchBytes) this.#send();
    else if (this.#unsent.length === 1) setImmediate(() => this.#send());
    return new Promise((done, reject) => {
      const resolve = (result: Answer[1], text: Buffer): void =>
        done((wants === 'summary' ? Object.assign(result, { text }) : result) as Results[Wants]);
      this.#asked.set(id, { bytes: body.length, resolve, reject });
    });
  }

  endIfIdle(): void {
    if (this.#asked.size === 0) this.#end();
  }

  #send(): void {
    if (this.#unsent.length === 0) return;
    const batch = pack(this.#unsent.splice(0));
    this.#unsentBytes = 0;
    this.#worker.postMessage(batch, [batch[1]]);
  }

  #answered(answers: MessageBatch): void {
    for (const [[id, result], text] of unpack<Answer>(answers)) {
      const asked = this.#asked.get(id);
      this.#asked.delete(id);
      this.bytes -= asked?.bytes ?? 0;
      asked?.resolve(result, text);
    }
    if (this.#asked.size > 0) return;
    this.#worker.unref();
    this.#idle.refresh();
  }

  #end(): void {
    threads.delete(this);
    void this.#worker.terminate();
  }
}

/** Frees the memory of the threads that have no work, for a caller that has no more. Others start when there is enough again. */
export function endIdleThreads(): void {
  for (const thread of threads) thread.endIfIdle();
  if (threads.size === 0) analysedBytes = 0;
}

/** The text is copied out of Node's pool, all of which it would keep alive. */
async function summariseHere(source: Source, rules: Rules): Promise<BodySummary> {
  const summary = await summariseBody(source, rules);
  return { ...summary, text: new Uint8Array(summary.text) };
}

/** The thread to read a body on, or undefined if that is better done here. */
async function threadFor({ type, body }: Source): Promise<Thread | undefined> {
  // A PDF has a thread of its own, and most other files take less time to read than to send.
  if (MOST < 1 || !['html', 'text'].includes(kindOf(type, body))) return undefined;
  analysedBytes += body.length;
  if (analysedBytes < limits.threadsAfterBytes) return undefined;
  workerUrl ??= (await import('#analysis-worker')).url;
  let idlest: Thread | undefined;
  for (const thread of threads) if (!idlest || thread.bytes < idlest.bytes) idlest = thread;
  const behind = !idlest || (idlest.bytes > limits.threadsAfterBytes && threads.size < MOST);
  return behind ? new Thread(workerUrl) : idlest;
}

export async function summariseOnAnyThread(source: Source, rules: Rules): Promise<BodySummary> {
  return (await threadFor(source))?.ask('summary', source, rules) ?? summariseHere(source, rules);
}

/** Changes are weighed one after another, so only a body that would stall this thread is worth sending. */
export async function outlineOnAnyThread(source: Source, rules: Rules): Promise<Outline> {
  const thread = source.body.length >= limits.threadBatchBytes ? await threadFor(source) : undefined;
  return thread?.ask('outline', source, rules) ?? outlineOf(source, rules);
}
