import { exists, type OpenOptions, open, showLocation } from '@webtable/engine';
import { History, limits } from '@webtable/history';
import { tell } from './terminal/output.ts';

export async function withHistory<T>(
  location: string,
  options: OpenOptions,
  work: (history: History) => Promise<T>,
): Promise<T> {
  const db = await open(location, options);
  try {
    return await work(await History.open(db));
  } finally {
    await db.close();
  }
}

/** Says first if visits are dated in the future, since they then pass for the newest. */
function mindingClock<T>(work: (history: History) => Promise<T>): (history: History) => Promise<T> {
  return async (history) => {
    const jump = await history.clock.check();
    if (jump) tell(jump.message);
    return work(history);
  };
}

/** Takes no lock, and never creates a database. */
export function reading<T>(location: string, work: (history: History) => Promise<T>): Promise<T> {
  return withHistory(location, { readOnly: true }, mindingClock(work));
}

/** Holds the lock while it works, and never creates a database. */
export function editing<T>(location: string, work: (history: History) => Promise<T>): Promise<T> {
  return withHistory(location, { create: false, ...limits.engine }, mindingClock(work));
}

/** Creates the database if there is none, and says where. */
export async function create(location: string): Promise<void> {
  if (await exists(location)) return;
  await (await open(location)).close();
  tell(`Created a database in ${showLocation(location)}`);
}

/** As `editing`, but creates the database if there is none. */
export async function writing<T>(location: string, work: (history: History) => Promise<T>): Promise<T> {
  await create(location);
  return editing(location, work);
}
