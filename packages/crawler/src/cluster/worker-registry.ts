import os from 'node:os';
import { type Database, json, type Schema, type Table, WebtableError } from '@webtable/engine';
import type { Counts } from '../events.ts';
import { limits } from '../limits.ts';

/** A process that crawls a shared database, as it last reported itself. */
export interface WorkerReport {
  /** Its machine and process. */
  readonly name: string;
  /** The name of its crawl, and the first of that crawl's seeds. */
  readonly crawl: string;
  readonly seed: string;
  readonly startedAt: number;
  /** By its own clock. */
  readonly reportedAt: number;
  /** Counts its reports. */
  readonly beat: number;
  /** How long it may go without one before its hosts are taken from it. */
  readonly leaseMs: number;
  readonly hosts: number;
  readonly counts: Counts;
}

export const workerName = (): string => `${os.hostname()}:${process.pid}`;

/** The wait that a host is owed by its next holder, in whichever crawl. */
export interface StoredPace {
  /** No request before this time, which was `waitMs` away when it was written. */
  readonly notBefore: number;
  readonly waitMs: number;
  /** Set while requests may still be made. Since the last is not known, the next holder waits this long in any case. */
  readonly gapMs: number;
}

const LATEST = { versions: 1 } as const;
/** A row for each worker, and a row for each host or task that one holds, whose value is the worker's row key. */
const WORKERS = { report: { value: json<WorkerReport>(), keep: LATEST } } as const satisfies Schema;
const LEASES = {
  holder: { value: 'text', keep: LATEST },
  pace: { value: json<StoredPace>(), keep: { all: [LATEST, { maxAgeMs: limits.paceKeptMs }] } },
} as const satisfies Schema;

export interface WorkerRegistry {
  readonly workers: Table<typeof WORKERS>;
  readonly leases: Table<typeof LEASES>;
}

export async function openWorkerRegistry(db: Database): Promise<WorkerRegistry> {
  return { workers: await db.table('webtable.workers', WORKERS), leases: await db.table('webtable.leases', LEASES) };
}

export async function readReports({ workers }: WorkerRegistry): Promise<Map<string, WorkerReport>> {
  return new Map(
    await workers
      .scan()
      .map((row) => [row.key, row.value('report', '') as WorkerReport] as const)
      .toArray(),
  );
}

/** The workers of a shared database. One that was killed stays listed until another notices. */
export async function listWorkers(db: Database): Promise<WorkerReport[]> {
  try {
    return [...(await readReports(await openWorkerRegistry(db))).values()];
  } catch (error) {
    if (error instanceof WebtableError && error.code === 'NOT_FOUND') return [];
    throw error;
  }
}
