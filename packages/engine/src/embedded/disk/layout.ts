// Telling a database from any other directory, and starting one.
import { randomUUID } from 'node:crypto';
import { WebtableError } from '../../errors.ts';
import { EMPTY_CATALOG } from '../../schema/catalog.ts';
import { Directory, fileName, MANIFEST, MANIFEST_COPY, NEXT_MANIFEST } from './directory.ts';
import { LOCK_NAME } from './lock.ts';
import { type Manifest, notADatabase, writeManifest, writeManifestCopy } from './manifest.ts';

const FIRST_LOG = fileName('log', 1);
/** What a file system or an interrupted start may leave in a directory that is otherwise empty. */
const HARMLESS = new Set(['.DS_Store', '.gitkeep', '.gitignore', 'lost+found', NEXT_MANIFEST]);
/** Where the program that writes a database may listen for other processes. A killed one leaves its socket there. */
const SOCKET_FOLDER = 'service';

function isEmptyFile(directory: Directory, name: string): boolean {
  const file = directory.find(name);
  const empty = !file?.size();
  file?.close();
  return empty;
}

/** Whether `name` is a folder with no data in it. A socket has no size. */
function holdsOnlySockets(directory: Directory, name: string): boolean {
  const folder = new Directory(directory.fs, directory.pathOf(name));
  try {
    return folder.list().every((entry) => !folder.status(entry)?.size);
  } catch {
    return false;
  }
}

function isVacant(directory: Directory, names: readonly string[]): boolean {
  return names.every((name) => {
    if (name === FIRST_LOG) return isEmptyFile(directory, name);
    if (name === SOCKET_FOLDER) return holdsOnlySockets(directory, name);
    return HARMLESS.has(name) || LOCK_NAME.test(name);
  });
}

/** True for a database, even one that has lost its manifest, and false for a directory that is missing or empty. Anything else is refused. */
export function holdsDatabase(directory: Directory): boolean {
  const names = directory.list();
  if (names.includes(MANIFEST) || names.includes(MANIFEST_COPY)) return true;
  if (isVacant(directory, names)) return false;
  // Another process may have finished creating it since the listing.
  if (directory.list().includes(MANIFEST)) return true;
  const ours = names.includes(FIRST_LOG) || directory.numbers('cells').length > 0;
  if (ours && directory.numbers('log').length > 0) return true;
  throw notADatabase(directory);
}

export function requireDatabase(directory: Directory): void {
  if (!holdsDatabase(directory)) throw new WebtableError('NOT_FOUND', `There is no database at ${directory.path}.`);
}

/** Makes `directory` a database that holds the given files, which are in place already. */
export async function startDatabase(directory: Directory, contents: Partial<Manifest> = {}): Promise<void> {
  directory.create(FIRST_LOG).close();
  const empty = { clock: Number.MIN_SAFE_INTEGER, nextFile: 1, catalog: EMPTY_CATALOG, files: [] };
  const manifest = { lastLog: 1, ...empty, ...contents, id: randomUUID(), generation: 1, log: 1, sequence: 0 };
  await writeManifest(directory, manifest);
  await writeManifestCopy(directory, manifest);
}

/** Builds a database in a new or empty directory. It is one only once `fill` has succeeded; if that fails, its files go. */
export async function buildDatabase(directory: Directory, fill: () => Promise<Partial<Manifest>>): Promise<void> {
  const requireVacant = (): void => {
    if (!isVacant(directory, directory.list()))
      throw new WebtableError('ALREADY_EXISTS', `${directory.path} is not empty; name a new directory.`);
  };
  requireVacant();
  await directory.make();
  const unlock = await directory.fs.lock(directory.path);
  try {
    requireVacant();
    const contents = await fill().catch(async (error: unknown) => {
      for (const number of directory.numbers('cells')) await directory.discard(fileName('cells', number));
      throw error;
    });
    await startDatabase(directory, contents);
  } finally {
    await unlock();
  }
}
