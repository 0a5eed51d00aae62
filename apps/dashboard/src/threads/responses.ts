// A slow client would hold a large body in memory for as long as it liked. So such a body is sent from a temporary file,
// as a reverse proxy does it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { limits } from '../limits.ts';
import type { ThreadResponse } from './worker.ts';

/** The file's name is removed at once, so its space is freed when the last stream ends. */
async function streamsFromFile(chunks: Uint8Array[], signals: readonly AbortSignal[]): Promise<fs.ReadStream[]> {
  const file = path.join(os.tmpdir(), `webtable-response-${randomUUID()}`);
  try {
    await fs.promises.writeFile(file, chunks, { flag: 'wx', mode: 0o600 });
    const streams = signals.map((signal) => fs.createReadStream(file, { signal }).on('error', () => {}));
    // A stream that fails to open fails its own response.
    await Promise.allSettled(streams.map((stream) => once(stream, 'open')));
    return streams;
  } finally {
    await fs.promises.rm(file, { force: true });
  }
}

/** One response for each client, given by the signal that tells when it goes away. */
export async function responsesFor(
  { chunks, status, headers }: ThreadResponse,
  signals: readonly AbortSignal[],
): Promise<Response[]> {
  const head = { status, headers };
  if (!chunks) return signals.map(() => new Response(null, head));
  const large = chunks.reduce((sum, { length }) => sum + length, 0) > limits.heldResponseBytes;
  // Without a temporary directory that can be written, the body is still sent.
  const streams = large ? await streamsFromFile(chunks, signals).catch(() => undefined) : undefined;
  return signals.map((_, index) => new Response(ReadableStream.from(streams?.[index] ?? chunks), head));
}
