import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { ByteReader } from './byte-reader.ts';
import { warcLimits } from './limits.ts';
import { archivesInZip, ZIP_START } from './wacz.ts';

/** The bytes of one WARC, ARC or HAR file, with the name that messages call it by. */
export interface ArchiveStream {
  readonly name: string;
  readonly chunks: AsyncIterable<Buffer>;
}

/** The path of a WARC, WACZ, ARC or HAR file, or a stream of any but WACZ. */
export type ArchiveSource = string | ArchiveStream;

/** The files that a source holds, whatever its name says. Each must be read before the next is asked for. */
export async function* archivesIn(source: ArchiveSource): AsyncGenerator<{ name: string; input: ByteReader }> {
  const isFile = typeof source === 'string' && (await stat(source)).isFile();
  const { name, chunks } =
    typeof source === 'string'
      ? { name: source, chunks: createReadStream(source, { highWaterMark: warcLimits.chunkBytes }) }
      : source;
  const whole = new ByteReader(chunks);
  try {
    if (!isFile || !(await whole.startsWith(ZIP_START))) return yield { name, input: whole };
    for await (const entry of archivesInZip(name)) {
      const input = new ByteReader(entry.chunks);
      try {
        yield { name: `${name}, ${entry.name}`, input };
      } finally {
        await input.close();
      }
    }
  } finally {
    await whole.close();
  }
}
