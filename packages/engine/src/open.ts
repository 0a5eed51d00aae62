import { setTimeout } from 'node:timers/promises';
import { type Consistency, checkFlag, checkInteger, checkOptions, consistencyOf, show } from './arguments.ts';
import type { Backend } from './backend.ts';
import type { CheckReport, IndexReport } from './check-report.ts';
import { Clock } from './clock.ts';
import { finishClockReset, hasClockReset } from './clock-reset/reset.ts';
import { type CopyOptions, type CopyReport, copyBetween, type Opened } from './copy.ts';
import { Database } from './database.ts';
import { type Directory, directoryAt } from './embedded/disk/directory.ts';
import { diskFileSystem, type FileSystem } from './embedded/disk/file-system.ts';
import { holdsDatabase } from './embedded/disk/layout.ts';
import { ReadOnlyBackend } from './embedded/read-only-backend.ts';
import { checkDirectory } from './embedded/upkeep/check.ts';
import { type Loss, repairDirectory } from './embedded/upkeep/repair.ts';
import { WritableBackend } from './embedded/writable-backend.ts';
import { invalid, ioFailure, WebtableError } from './errors.ts';
import { defaults } from './limits.ts';
import { driverFor, showLocation } from './location.ts';
import { MemoryLocation, memory } from './memory.ts';
import type { Time } from './time.ts';
import { finishAlterations, hasAlterations } from './writes/schema-changes.ts';

export interface OpenOptions<T extends Time = Time> {
  /** Take no lock and write nothing. Any number of such openers see a live writer's writes as they are acknowledged. */
  readonly readOnly?: boolean;
  /** Whether a writer may create the database. True by default. */
  readonly create?: boolean;
  /** How long a writer waits for another to close the database, up to `Infinity`, before it throws `LOCKED`. 0 by default. */
  readonly lockTimeoutMs?: number;
  /** Ends the wait for the lock, and `open` throws the signal's reason. It has no effect on a database that is open. */
  readonly signal?: AbortSignal;
  /** How much is written before it moves to sorted files. Up to twice this is in memory. 24 MiB by default. */
  readonly memtableBytes?: number;
  /** The budget for blocks read from files. 32 MiB by default. */
  readonly cacheBytes?: number;
  /**
   * A larger merge runs on a worker thread, which takes about 40 MB of its own. A smaller one runs in short slices
   * on this thread. 16 MiB by default.
   */
  readonly inlineMergeBytes?: number;
  /** The time as a `Date` or in whole microseconds since 1970, for default timestamps and ages. */
  readonly clock?: () => T;
  /** For calls that name none. `'quorum'` by default. */
  readonly consistency?: Consistency;
}

const OPEN_OPTIONS = [
  'readOnly',
  'create',
  'lockTimeoutMs',
  'signal',
  'memtableBytes',
  'cacheBytes',
  'inlineMergeBytes',
  'clock',
  'consistency',
];

const LOCK_POLL_MS = 50;

function checkOpenOptions(options: OpenOptions): void {
  checkOptions('open()', options, OPEN_OPTIONS);
  checkFlag('"readOnly"', options.readOnly);
  checkFlag('"create"', options.create);
  if (options.lockTimeoutMs !== Infinity) checkInteger('"lockTimeoutMs"', options.lockTimeoutMs ?? 0, 0);
  if (options.signal !== undefined && !(options.signal instanceof AbortSignal))
    throw invalid(`"signal" must be an AbortSignal, not ${show(options.signal)}.`);
}

function directoryOf(fs: FileSystem, location: string | MemoryLocation): Directory {
  if ((location as unknown) === memory) throw invalid('A location in memory is made by a call: open(memory()).');
  return location instanceof MemoryLocation ? location.directory : directoryAt(fs, location);
}

/** Calls `start` again for as long as it throws `LOCKED` and the options allow. */
async function waitForLock<T>({ lockTimeoutMs = 0, signal }: OpenOptions, start: () => Promise<T>): Promise<T> {
  for (const deadline = performance.now() + lockTimeoutMs; ; ) {
    signal?.throwIfAborted();
    try {
      return await start();
    } catch (error) {
      if (lockTimeoutMs === 0 || !(error instanceof WebtableError && error.code === 'LOCKED')) throw error;
      if (performance.now() >= deadline)
        throw new WebtableError('LOCKED', `${error.message} It was still locked after ${lockTimeoutMs} ms.`);
    }
    await setTimeout(Math.random() * LOCK_POLL_MS);
  }
}

async function attempt<T>(doing: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw ioFailure(doing, error);
  }
}

async function openBackend(fs: FileSystem, location: string | MemoryLocation, options: OpenOptions): Promise<Opened> {
  checkOpenOptions(options);
  const { readOnly = false, create = true } = options;
  const consistency = consistencyOf(options) ?? 'quorum';
  const clock = new Clock(options.clock);
  if (typeof location === 'string') {
    const driver = await driverFor(location);
    const backend = await driver?.openBackend(location, { clock, readOnly, create, consistency });
    if (backend) return { backend, clock, name: showLocation(location) };
  }
  const directory = directoryOf(fs, location);
  const settings = {
    clock,
    create,
    memtableBytes: checkInteger('"memtableBytes"', options.memtableBytes ?? defaults.memtableBytes, 1),
    cacheBytes: checkInteger('"cacheBytes"', options.cacheBytes ?? defaults.cacheBytes, 0),
    inlineMergeBytes: checkInteger('"inlineMergeBytes"', options.inlineMergeBytes ?? defaults.inlineMergeBytes, 0),
  };
  const backend = await waitForLock(options, () =>
    attempt<Backend>(`open ${directory.path}`, async () =>
      readOnly ? new ReadOnlyBackend(directory, settings) : WritableBackend.open(directory, settings),
    ),
  );
  return { backend, clock, name: directory.path };
}

function refuseUnfinished({ backend, name }: Opened): void {
  if (backend.catalog().copyOf === undefined) return;
  throw new WebtableError('NOT_A_DATABASE', `${name} is a copy that has not finished. Run the same copy again.`);
}

/** `open` on any file system. */
export async function openOn(
  fs: FileSystem,
  location: string | MemoryLocation,
  options: OpenOptions = {},
): Promise<Database> {
  const opened = await openBackend(fs, location, options);
  const { backend, clock, name } = opened;
  try {
    refuseUnfinished(opened);
    const finish = (): Promise<void> => finishClockReset(backend, clock).then(() => finishAlterations(backend));
    if (!backend.readOnly && (hasClockReset(backend.catalog()) || hasAlterations(backend.catalog())))
      await (backend.sharing?.changeSchema(finish, true) ?? finish());
  } catch (error) {
    await backend.close().catch(() => {});
    throw ioFailure(`open ${name}`, error);
  }
  return new Database(backend, clock);
}

async function refuseCluster(location: string, done: string): Promise<void> {
  const driver = await driverFor(location);
  if (!driver) return;
  throw new WebtableError('UNSUPPORTED', `Only a directory can be ${done}. ${driver.howToCheck ?? ''}`.trim());
}

/**
 * Opens the database in a directory, creating it if the directory is missing or empty, and recovering after a crash.
 * Throws `LOCKED` if another writer has it for longer than `lockTimeoutMs`, `NOT_A_DATABASE` if the directory holds something else, `NOT_FOUND` if
 * there is none and none may be created, `NEWER_FORMAT` and `CORRUPT`.
 *
 * A URL such as `SCHEME://host/name` opens a database on a cluster, which any number of processes may write at once.
 * It needs the driver `@webtable/SCHEME`, and throws `UNAVAILABLE` if the cluster does not answer.
 * `open(memory())` opens one in memory.
 *
 * @example
 * await using db = await open('data');
 */
export function open(location: string | MemoryLocation, options?: OpenOptions): Promise<Database> {
  return openOn(diskFileSystem, location, options);
}

/** Whether the location holds a database, as opposed to being missing or empty. Otherwise throws `NOT_A_DATABASE`. */
export async function exists(location: string | MemoryLocation): Promise<boolean> {
  if (location instanceof MemoryLocation) return holdsDatabase(location.directory);
  const driver = await driverFor(location);
  if (driver) return driver.holdsDatabase(location);
  return attempt(`look in ${location}`, async () => holdsDatabase(directoryAt(diskFileSystem, location)));
}

/**
 * Reads every file, verifies every checksum, and checks each index as far as it can be without its function. It takes no
 * lock, and works on a database that will not open. Given a cluster's URL, it reads and verifies every cell.
 */
export async function check(directory: string): Promise<CheckReport> {
  const checkIndexes = async (): Promise<IndexReport> => {
    const db = await open(directory, { readOnly: true });
    return db.checkIndexes().finally(() => db.close());
  };
  const report = await (await driverFor(directory))?.check?.(directory, checkIndexes);
  if (report) return report;
  await refuseCluster(directory, 'checked');
  return attempt(`check ${directory}`, () => checkDirectory(directoryAt(diskFileSystem, directory), checkIndexes));
}

/**
 * Salvages all that can be read into a new directory, and lists what could not. The damaged files stay as they are.
 * If anything was lost, each index is rebuilt when its table is next opened with its function.
 */
export async function repair(directory: string, into: string): Promise<Loss[]> {
  await refuseCluster(directory, 'repaired');
  return attempt(`repair ${directory}`, () =>
    repairDirectory(directoryAt(diskFileSystem, directory), directoryAt(diskFileSystem, into)),
  );
}

/**
 * Copies every table, version and index from one location to a new one, and then compares the two. Either may be a
 * directory, a cluster or `memory()`. Until that has succeeded the target cannot be opened, and the same call goes on with it.
 * Throws `ALREADY_EXISTS` if the target holds anything else, and `CONFLICT` if the two differ in the end.
 *
 * @example
 * const { cells } = await copy('webtable-data', clusterUrl);
 */
export async function copy(
  from: string | MemoryLocation,
  to: string | MemoryLocation,
  options: CopyOptions = {},
): Promise<CopyReport> {
  checkOptions('copy()', options, ['signal', 'onProgress']);
  const source = await openBackend(diskFileSystem, from, { readOnly: true });
  try {
    refuseUnfinished(source);
    if (source.name === (to instanceof MemoryLocation ? to.directory.path : showLocation(to)))
      throw invalid(`${source.name} cannot be copied onto itself.`);
    const target = await openBackend(diskFileSystem, to, {});
    return await copyBetween(source, target, options).finally(() => target.backend.close());
  } finally {
    await source.backend.close();
  }
}
