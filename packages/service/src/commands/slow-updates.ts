// One update of derived data runs at a time, and it does the pending work of every site. After a large crawl or import
// that takes minutes, which a scheduled crawl of a small site must not spend waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import type { History, UpdateOptions } from '@webtable/history';
import { limits } from '../limits.ts';

/** For each history, the updates that scheduled crawls have asked for and that have not ended. */
const unfinished = new WeakMap<History, Set<Promise<void>>>();

/** Waits a short while for an update. If that is not enough, it resolves all the same, and gives the update to `leave`. */
export async function updateBriefly(
  history: History,
  options: UpdateOptions,
  leave: (update: Promise<void>) => void,
): Promise<void> {
  const updates = unfinished.get(history) ?? new Set();
  unfinished.set(history, updates);
  // All but one of them have yet to begin, and so will do this crawl's work too.
  if (updates.size >= limits.waitingUpdates) return;
  const update = history.updateDerived(options).finally(() => updates.delete(update));
  updates.add(update);
  const timer = new AbortController();
  const late = sleep(limits.updateWaitMs, true, { signal: timer.signal });
  if (await Promise.race([update, late]).finally(() => timer.abort())) leave(update);
}
