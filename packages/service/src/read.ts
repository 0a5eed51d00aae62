import { type Database, open } from '@webtable/engine';

/** Opens a database for as long as `work` reads it. It takes no lock, and never creates one. */
export async function readDatabase<T>(location: string, work: (db: Database) => Promise<T>): Promise<T> {
  const db = await open(location, { readOnly: true });
  try {
    return await work(db);
  } finally {
    await db.close();
  }
}
