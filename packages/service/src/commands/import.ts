import { constants, createReadStream, createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type ImportProblem, type ImportSummary, importArchives } from '@webtable/history';
import type { ArchiveSource } from '@webtable/warc';
import { type Command, checkedHistory, HAND_BACK, type Handing, reporting } from './command.ts';

/** A file for another process, with the name that messages call it by. */
interface SharedFile {
  readonly name: string;
  readonly path: string;
  /** Tells it from another file that the path may lead to in that process. Absent for a copy, or a file that is not there. */
  readonly identity?: string;
}

export interface ImportInput {
  readonly sources: readonly (ArchiveSource | SharedFile)[];
  readonly maxBodyBytes?: number;
  /** With `false`, the search index is left for later. */
  readonly index?: boolean;
}

export interface Earlier {
  /** The shared paths that the holder could not read. */
  readonly unreadable?: readonly string[];
  /** The captures that earlier attempts stored, which this one finds stored already. */
  readonly stored?: number;
}

const isShared = (source: ImportInput['sources'][number]): source is SharedFile =>
  typeof source !== 'string' && 'path' in source;

async function identityOf(path: string): Promise<string | undefined> {
  const status = await fs.access(path, constants.R_OK).then(
    () => fs.stat(path),
    () => undefined,
  );
  return status && `${status.dev} ${status.ino}`;
}

/** A pipe can be read only once and only here, so it is copied. So is a file that the other process cannot read. */
async function share(
  source: ImportInput['sources'][number],
  { earlier, signal, newFile }: Handing<Earlier>,
): Promise<SharedFile> {
  const copy = async (name: string, chunks: AsyncIterable<Buffer>): Promise<SharedFile> => {
    const path = await newFile();
    await pipeline(chunks, createWriteStream(path), { signal }).finally(() => signal.throwIfAborted());
    return { name, path };
  };
  if (isShared(source))
    return earlier?.unreadable?.includes(source.path) ? copy(source.name, createReadStream(source.path)) : source;
  if (typeof source !== 'string') return copy(source.name, source.chunks);
  const status = await fs.stat(source).catch(() => undefined);
  if (status && !status.isFile() && !status.isDirectory()) return copy(source, createReadStream(source));
  return { name: source, path: resolve(source), identity: await identityOf(source) };
}

export const importFiles: Command<ImportInput, ImportSummary, Earlier> = {
  access: () => 'create',

  async portable(input, handing) {
    const sources: SharedFile[] = [];
    for (const source of input.sources) sources.push(await share(source, handing));
    return { ...input, sources };
  },

  async run(context, { sources, ...options }) {
    const shared = sources.filter(isShared);
    const unreadable: string[] = [];
    for (const { path, identity } of shared)
      if (identity && identity !== (await identityOf(path))) unreadable.push(path);
    if (unreadable.length > 0) {
      context.checkpoint({ ...context.earlier, unreadable });
      throw HAND_BACK;
    }
    const { stored = 0 } = context.earlier ?? {};
    const names = new Map(shared.map(({ path, name }) => [path, name]));
    // An archive within a WACZ is called by that file's path, a comma and its own name.
    const pathIn = (file: string): string => [...names.keys()].find((path) => `${file},`.startsWith(`${path},`)) ?? '';
    const asTyped = (text: string, file: string): string => {
      const path = names.has(file) ? file : pathIn(file);
      return path ? text.replaceAll(path, () => names.get(path) as string) : text;
    };
    const renamed = ({ file, message }: ImportProblem): ImportProblem => ({
      file: asTyped(file, file),
      message: asTyped(message, file),
    });
    const summary = await importArchives(
      await checkedHistory(context),
      sources.map((source) => (isShared(source) ? source.path : source)),
      {
        ...options,
        ...reporting(context),
        onProgress(captures, file, repeated) {
          context.checkpoint({ stored: stored + captures - repeated });
          context.emit({ type: 'imported', captures, file: file && asTyped(file, file) });
        },
      },
    );
    return {
      ...summary,
      repeated: Math.max(0, summary.repeated - stored),
      problems: summary.problems.map(renamed),
      notes: summary.notes.map(renamed),
    };
  },
};
