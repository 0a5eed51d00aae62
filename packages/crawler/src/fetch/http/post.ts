import type { Headers } from '@webtable/content/http';
import type { Post } from '@webtable/history';
import { defaults } from '../../limits.ts';
import { faultOf } from '../faults.ts';
import { DEFAULT_AGENT } from '../fetcher.ts';
import { Connections, type NetworkOptions } from './connections.ts';
import { unlessAborted } from './deadline.ts';

/** Posts as a crawl fetches: through the proxy, and with the same certificate authorities. `waitMsOf` reads `Retry-After`. */
export function posterFor(
  network: NetworkOptions | undefined,
  waitMsOf: (headers: Headers) => number | undefined,
): Post {
  return async (url, { headers, body, signal }) => {
    const connections = new Connections([url.href], network);
    try {
      const exchange = await connections.send(
        { method: 'POST', url, headers: { 'user-agent': DEFAULT_AGENT, ...headers }, body: Buffer.from(body) },
        { timeoutMs: defaults.timeoutMs, signal },
      );
      const head = await unlessAborted(exchange.head, signal);
      return { status: head.status, retryAfterMs: waitMsOf(head.headers) };
    } catch (error) {
      throw faultOf(error, url.host, false);
    } finally {
      connections.close();
    }
  };
}
