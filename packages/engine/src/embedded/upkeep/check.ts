import type { CheckReport, IndexReport } from '../../check-report.ts';
import { WebtableError } from '../../errors.ts';
import { Pacer } from '../../pacer.ts';
import { type Directory, fileName, WAY_OUT } from '../disk/directory.ts';
import { FrameKind, FrameReader } from '../disk/frame.ts';
import { requireDatabase } from '../disk/layout.ts';
import { checkManifestCopy, type FileEntry, type Manifest, readStamp, salvageManifest } from '../disk/manifest.ts';
import { LogReader } from '../log/log-reader.ts';

/** What is wrong with a sorted file, if anything. Every byte of one belongs to a checksummed frame. */
export async function findDamage(frames: FrameReader, { storedBytes }: FileEntry): Promise<string | undefined> {
  const size = frames.file.size();
  if (size !== storedBytes) return `it has ${size} bytes, and should have ${storedBytes}`;
  const pacer = new Pacer();
  for (let offset = 0; ; ) {
    const frame = frames.at(offset);
    if (!frame) return `the block at byte ${offset} fails its checksum`;
    if (frame.kind === FrameKind.footer) return undefined;
    offset = frame.end;
    if (pacer.due) await pacer.rest();
  }
}

function problemIn(attempt: () => void): string[] {
  try {
    attempt();
    return [];
  } catch (error) {
    if (error instanceof WebtableError && error.code === 'CORRUPT') return [error.message.replace(` ${WAY_OUT}`, '')];
    throw error;
  }
}

/** Checks the manifest and the logs, and opens the sorted files, all as of one manifest. */
function begin(directory: Directory): { problems: string[]; opened: Map<FileEntry, FrameReader>; manifest?: Manifest } {
  for (;;) {
    const stamp = readStamp(directory);
    const opened = new Map<FileEntry, FrameReader>();
    let manifest: Manifest | undefined;
    const problems = problemIn(() => {
      const found = salvageManifest(directory);
      manifest = found.manifest;
      if (found.damage) throw found.damage;
    });
    problems.push(...problemIn(() => checkManifestCopy(directory)));
    for (const entry of manifest?.files ?? []) {
      problems.push(
        ...problemIn(() =>
          opened.set(entry, new FrameReader(directory.require(fileName('cells', entry.number)), entry.number)),
        ),
      );
    }
    problems.push(...problemIn(() => manifest && readLogs(directory, manifest)));
    if (problems.length === 0 || readStamp(directory) === stamp) return { problems, opened, manifest };
    for (const { file } of opened.values()) file.close();
  }
}

function readLogs(directory: Directory, manifest: Manifest): void {
  const reader = new LogReader(directory, manifest);
  try {
    reader.catchUp({ replay() {}, rotate() {} }, manifest);
  } finally {
    reader.close();
  }
}

/** Verifies every checksum and then, with `checkIndexes`, any indexes. It takes no lock, and a writer may be at work. */
export async function checkDirectory(
  directory: Directory,
  checkIndexes: () => Promise<IndexReport>,
): Promise<CheckReport> {
  requireDatabase(directory);
  const { problems, opened, manifest } = begin(directory);
  let bytes = 0;
  try {
    for (const [entry, frames] of opened) {
      const damage = await findDamage(frames, entry);
      if (damage) problems.push(`${directory.pathOf(fileName('cells', entry.number))} is damaged: ${damage}.`);
      bytes += entry.storedBytes;
    }
  } finally {
    for (const { file } of opened.values()) file.close();
  }
  const report = { files: opened.size, bytes, problems };
  if (!manifest?.catalog.tables.some(({ indexes }) => indexes.length > 0)) return report;
  const obstacle = problems.length > 0 ? 'files are damaged' : manifest.catalog.copyOf && 'this copy has not finished';
  const indexes = obstacle
    ? { checked: 0, entries: 0, problems: [], unverified: [`The indexes were not checked, since ${obstacle}.`] }
    : await checkIndexes();
  return { ...report, problems: [...problems, ...indexes.problems], indexes };
}
