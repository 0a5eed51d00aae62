// Reading, parsing and comparing a body never pause, and for a large one they take seconds. This chooses the thread that
// answers a request which does them. A small page stays on the main thread, so it never waits for a large one.
import { setImmediate } from 'node:timers/promises';
import { limits } from '../limits.ts';
import type { Bodies, Offload } from '../shell/env.ts';
import type { Source } from '../shell/source.ts';
import { RequestQueue } from './request-queue.ts';
import { ThreadPool } from './thread-pool.ts';

/** All that an answer depends on besides the URL. With fewer headers, more requests are identical. */
const HEADERS = ['accept', 'x-forwarded-host', 'x-forwarded-proto'];

async function mayBeLarge(source: Source, bodies: Bodies): Promise<boolean> {
  if (bodies === 'any page') return (await source.database()) !== undefined;
  const history = await source.history();
  if (!history) return false;
  // The feed stores its excerpts. It makes one from the bodies only while it is out of date.
  if (bodies === 'feed') return (await history.feed({ limit: 0 })).pending;
  if (((await history.pages.summary(bodies.page))?.versions ?? 0) > limits.checkedVersions) return true;
  // Any version counts, since a small body may be stored as its difference from a large one.
  const versions = await history.pages.versions(bodies.page, { limit: limits.checkedVersions }).toArray();
  // The size of a drawn page is not known, and screenshots are slow to compare.
  if (versions.some(({ size, drawn }) => drawn || size > limits.smallBodyBytes)) return true;
  return (await history.pages.screenshots(bodies.page)).length > 0;
}

/** `location` is the source's, with any password. The threads end when the source closes. */
export function offloadToThreads(source: Source, location: string): Offload {
  const threads = new ThreadPool(location);
  const largePages = new RequestQueue(threads, limits.pageThreadIdleMs);
  const lists = new RequestQueue(threads, limits.listThreadIdleMs);
  source.onClose(() => Promise.all([largePages.close(), lists.close()]).then(() => threads.close()));
  let lastTurn: Promise<void> = Promise.resolve();
  return async (c, bodies, url) => {
    // One request starts in each turn of the event loop, or many small ones would add up to one long stall.
    lastTurn = lastTurn.then(() => setImmediate());
    await lastTurn;
    if (!(await mayBeLarge(source, bodies))) return undefined;
    const request = {
      url: url ?? c.req.url,
      method: url ? 'GET' : c.req.method,
      headers: Object.entries(c.req.header()).filter(([name]) => HEADERS.includes(name)),
      revision: await source.revision(),
      readOnly: c.var.readOnly,
    };
    return (typeof bodies === 'string' ? lists : largePages).answer(request, c.req.raw.signal);
  };
}
