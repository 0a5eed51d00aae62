import { createRouter } from './routes.ts';
import type { Routes } from './shell/env.ts';
import { safety } from './shell/safety.ts';
import type { Source } from './shell/source.ts';
import { offloadToThreads } from './threads/offload.ts';

export interface AppOptions {
  readonly source: Source;
  /** With a token, every request must carry one. Without any, only requests to a loopback name are answered. */
  readonly token?: string;
  /** A request may carry this instead, and can then look but change nothing. */
  readonly readToken?: string;
  /**
   * The location that `source` was given. With it, requests that read large bodies are answered by threads that open
   * the database themselves, and that end when `source` closes.
   */
  readonly db?: string;
}

/**
 * The dashboard without a socket.
 *
 * @example
 * const response = await createApp({ source: new Source('webtable-data') }).request('/api/overview');
 */
export function createApp({ source, token, readToken, db }: AppOptions): Routes {
  return createRouter(source, safety(token, readToken), db === undefined ? undefined : offloadToThreads(source, db));
}
