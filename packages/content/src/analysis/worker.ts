// Runs on each of the threads that `threads.ts` starts. The thread that starts them imports it only for its `url`.
import { parentPort, workerData } from 'node:worker_threads';
import type { Source } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { type BodySummary, summariseBody } from './analyse.ts';
import { type MessageBatch, type Packable, pack, unpack } from './message-batches.ts';

/** Its bytes are the body. */
export interface Question extends Omit<Source, 'body'> {
  readonly id: number;
  readonly rules: Rules;
}

/** Its bytes are the text. */
export type Answer = readonly [id: number, summary: Omit<BodySummary, 'text'>];

export const url: string = import.meta.url;

if (workerData === url)
  parentPort?.on('message', async (questions: MessageBatch) => {
    const answers: Packable<Answer>[] = [];
    for (const [{ id, url: page, type, rules }, body] of unpack<Question>(questions)) {
      const { text, ...summary } = await summariseBody({ url: page, type, body }, rules);
      answers.push([[id, summary], text]);
    }
    const batch = pack(answers);
    parentPort?.postMessage(batch, [batch[1]]);
  });
