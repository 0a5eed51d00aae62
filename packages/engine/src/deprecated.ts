// Released names that keep working, and that new code should not use.
import type { ApplyOptions, SharedMutation } from './backend.ts';
import { registerDriver } from './location.ts';

// A bundled program that was written before `registerDriver` relies on this import to take in the first driver.
registerDriver('mongodb', () => import('@webtable/mongodb'));

declare module './backend.ts' {
  interface Sharing {
    /** @deprecated Use `Backend.apply`, which takes the same mutations. */
    apply(mutations: readonly SharedMutation[], options: ApplyOptions): Promise<boolean>;
  }
}

/** @deprecated It knows only the schemes of the first driver. Open the location, and ask `db.shared`. */
export function isCluster(location: string): boolean {
  return /^mongodb(\+srv)?:\/\//.test(location);
}

/** @deprecated These are internal to the engine, and no driver needs them. They have no successor. */
export { mutationBytes } from './backend.ts';
export { EVERYTHING, escapeBinary, fromText, lowerBound } from './keys/binary.ts';
export { ALL_VERSIONS, NEWEST } from './reads/selection.ts';
