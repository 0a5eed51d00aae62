// Runs on each thread that `ThreadPool` starts, with a read-only opener of its own. It answers one request at a time.
// The main thread imports it only for its `url`.
import { parentPort, workerData } from 'node:worker_threads';
import { limits } from '../limits.ts';
import { createRouter } from '../routes.ts';
import { Source } from '../shell/source.ts';

export interface ThreadRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: readonly [string, string][];
  /** The database's revision as the main thread counts it, which is what an open page compares its own with. */
  readonly revision: string;
  /** Set if the request came with the read token. */
  readonly readOnly?: boolean;
}

export interface ThreadResponse {
  readonly status: number;
  readonly headers: [string, string][];
  /** Undefined if the response has no body. */
  readonly chunks: Uint8Array<ArrayBuffer>[] | undefined;
  /** Set if the thread goes on with a report, which a later request will ask for. */
  readonly isWorking: boolean;
}

export const url: string = import.meta.url;

function answerRequests(location: string): void {
  let current: ThreadRequest;
  class ThreadSource extends Source {
    override revision = async (): Promise<string> => current.revision;
  }
  // The main thread has checked the host and the token.
  const source = new ThreadSource(location, { cacheBytes: limits.threadCacheBytes });
  const app = createRouter(source, [
    (c, next) => {
      c.set('readOnly', current.readOnly);
      return next();
    },
  ]);
  parentPort?.on('message', async (request: ThreadRequest) => {
    current = request;
    const { status, headers, body } = await app.request(request.url, {
      method: request.method,
      headers: [...request.headers],
    });
    const chunks = [];
    for await (const chunk of body ?? []) chunks.push(chunk);
    const response: ThreadResponse = {
      status,
      headers: [...headers],
      chunks: body ? chunks : undefined,
      isWorking: source.isWorking,
    };
    parentPort?.postMessage(
      response,
      chunks.map(({ buffer }) => buffer),
    );
  });
  parentPort?.postMessage('ready');
}

if (workerData?.url === url) answerRequests(workerData.location);
