import { setImmediate } from 'node:timers/promises';
import { withIsoTime } from '@webtable/service/views';
import type { RequestContext } from './env.ts';

export function jsonResponse(c: RequestContext, data: unknown): Response {
  return c.body(JSON.stringify(data, withIsoTime), 200, { 'Content-Type': 'application/json' });
}

const CHUNK_CHARS = 64 * 1024;

/** Answers with text of any length. Its first chunk is made beforehand, so that an early failure has its own status. */
export async function streamText(c: RequestContext, type: string, pieces: AsyncGenerator<string>): Promise<Response> {
  let done = false;
  const nextChunk = async (): Promise<string> => {
    let chunk = '';
    while (!done && chunk.length < CHUNK_CHARS) {
      const piece = await pieces.next();
      if (piece.done) done = true;
      else chunk += piece.value;
    }
    return chunk;
  };
  const first = await nextChunk();
  const headers = { 'Content-Type': type };
  if (done) return c.body(first, 200, headers);
  // Nobody reads the body of a HEAD, and an unfinished read would hold its snapshot.
  if (c.req.method === 'HEAD') return pieces.return(undefined).then(() => c.body(null, 200, headers));
  const stream = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(first)),
    async pull(controller) {
      await setImmediate();
      controller.enqueue(Buffer.from(await nextChunk()));
      if (done) controller.close();
    },
    cancel: async () => void (await pieces.return(undefined)),
  });
  return c.body(stream, 200, headers);
}
