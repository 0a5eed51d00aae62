import { prune } from '../record/prune.ts';
import type { Store } from '../record/store.ts';

/** Removes a page's visits and versions, with all that they wrote, and resolves to whether it had any. */
export function removePage(store: Store, key: string, signal?: AbortSignal): Promise<boolean> {
  return store.locks.run(key, () => prune(store, key, { before: Infinity, signal }));
}
