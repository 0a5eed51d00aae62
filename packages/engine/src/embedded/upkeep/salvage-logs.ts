import { type Directory, fileName } from '../disk/directory.ts';
import { FrameKind, FrameReader } from '../disk/frame.ts';
import type { Manifest } from '../disk/manifest.ts';
import { readCommit, type StoredCommit } from '../log/commit.ts';

export interface LogGap {
  readonly file: string;
  readonly where: string;
}

/** The intact commits up to the torn tail, if there is one, and the damage that was stepped over on the way. */
export function salvageLogs(directory: Directory, manifest: Manifest): { commits: StoredCommit[]; gaps: LogGap[] } {
  const found: (StoredCommit | LogGap)[] = [];
  const { closedAt = 0, lastLog } = manifest;
  const last = Math.max(manifest.log, ...directory.numbers('log'));
  let vouched = 0;
  let { sequence } = manifest;
  for (let number = manifest.log; number <= last; number++) {
    const name = fileName('log', number);
    const file = directory.find(name);
    let offset = 0;
    let sealed = false;
    for (const frame of file ? new FrameReader(file, number).from(0) : []) {
      if (frame.offset > offset) found.push({ file: name, where: `bytes ${offset} to ${frame.offset}` });
      if (frame.kind === FrameKind.commit) {
        const commit = readCommit(frame.payload);
        found.push(commit);
        sequence = commit.sequence;
        if (sequence <= closedAt) vouched = found.length;
      }
      if (frame.kind === FrameKind.synced) vouched = found.length;
      sealed = frame.kind === FrameKind.sealed;
      offset = frame.end;
    }
    file?.close();
    if (!sealed) found.push({ file: name, where: `byte ${offset} to the end` });
    // The first log is made durable before the manifest names it, so its absence is never a torn tail.
    if (!file && number === manifest.log) vouched = found.length;
    if (!sealed && number === lastLog) break;
  }
  if (sequence < closedAt) {
    const end = found.at(-1);
    const missing = closedAt - sequence === 1 ? 'commit' : `${closedAt - sequence} commits`;
    // The chain may stop at a sealed log, whose successor is missing.
    const gap =
      end && 'file' in end ? (found.pop() as LogGap) : { file: fileName('log', last + 1), where: 'byte 0 to the end' };
    vouched = found.push({ ...gap, where: `${gap.where}, with the last ${missing} before the database was closed` });
  }
  const tail = found.findIndex((item, index) => index >= vouched && 'file' in item);
  const kept = tail < 0 ? found : found.slice(0, tail);
  return { commits: kept.filter((item) => 'payload' in item), gaps: kept.filter((item) => 'file' in item) };
}
