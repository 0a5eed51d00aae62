// Packs a WARC file as WACZ 1.1.1: https://specs.webrecorder.net/wacz/1.1.1/
import { createHash } from 'node:crypto';
import { basename } from 'node:path/posix';
import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { WACZ_ARCHIVE, type WaczContents } from './wacz-lists.ts';

type Chunks = AsyncIterable<Buffer | string> | Iterable<string>;

const PAGES_HEADER = { format: 'json-pages-1.0', id: 'pages', title: 'All Pages' };

async function* linesOf(lines: AsyncIterable<string>, first?: string): AsyncGenerator<string> {
  if (first) yield `${first}\n`;
  for await (const line of lines) yield `${line}\n`;
}

/** The bytes of the zip file. Each part is read only once the one before it has been written. */
export async function* waczChunks({ records, index, pages, title, software }: WaczContents): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const resources: { name: string; path: string; hash: string; bytes: number }[] = [];
  let reading: Readable | undefined;

  async function* listed(path: string, chunks: Chunks): AsyncGenerator<Buffer | string> {
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of chunks) {
      hash.update(chunk);
      bytes += Buffer.byteLength(chunk);
      yield chunk;
    }
    resources.push({ name: basename(path), path, hash: `sha256:${hash.digest('hex')}`, bytes });
  }

  function add(path: string, chunks: () => Chunks): void {
    // Readers fetch single records by their offsets, so the archive is not compressed again.
    zip.addReadStreamLazy(path, { compress: !path.endsWith('.gz') }, (use) => {
      reading = Readable.from(chunks(), { objectMode: false }).on('error', (error) => output.destroy(error));
      use(null, reading);
    });
  }

  const addListed = (path: string, chunks: () => Chunks): void => add(path, () => listed(path, chunks()));
  const about = { profile: 'data-package', wacz_version: '1.1.1', title, software, created: new Date().toISOString() };
  const manifest = (): string => JSON.stringify({ ...about, resources }, null, 2);
  const manifestHash = (): string => `sha256:${createHash('sha256').update(manifest()).digest('hex')}`;

  zip.on('error', (error: Error) => output.destroy(error));
  addListed(`archive/${WACZ_ARCHIVE}`, () => records);
  addListed('indexes/index.cdxj', () => linesOf(index()));
  addListed('pages/pages.jsonl', () => linesOf(pages(), JSON.stringify(PAGES_HEADER)));
  add('datapackage.json', () => [manifest()]);
  add('datapackage-digest.json', () => [JSON.stringify({ path: 'datapackage.json', hash: manifestHash() }, null, 2)]);
  zip.end();
  try {
    yield* output;
  } finally {
    if (reading && !reading.closed) await new Promise((resolve) => reading?.once('close', resolve).destroy());
  }
}
