import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { limits } from './limits.ts';

export interface DocxParts {
  /** The XML of the parts that are read, by their names in the archive. */
  readonly xml: ReadonlyMap<string, Buffer>;
  /** The checksum and size of each picture and embedded file, sorted. */
  readonly media: readonly string[];
}

const READ =
  /^(?:word\/(?:_rels\/)?(?:document|header|footer|footnotes|endnotes)\d*\.xml(?:\.rels)?|docProps\/core\.xml)$/;
export const MAIN_PART = /^word\/document\d*\.xml$/;

const open = promisify<Buffer, yauzl.Options, yauzl.ZipFile>(yauzl.fromBuffer);

function entriesOf(zip: yauzl.ZipFile): Promise<yauzl.Entry[]> {
  const entries: yauzl.Entry[] = [];
  return new Promise((resolve, reject) => {
    zip.on('entry', (entry) => {
      entries.push(entry);
      zip.readEntry();
    });
    zip.on('end', () => resolve(entries)).on('error', reject);
    zip.readEntry();
  });
}

/** Undefined if the body is no Word document, is damaged, or is past the limits. */
export async function docxParts(body: Buffer): Promise<DocxParts | undefined> {
  try {
    const zip = await open(body, { lazyEntries: true });
    const entries = zip.entryCount <= limits.files ? await entriesOf(zip) : [];
    const wanted = entries.filter(({ fileName }) => READ.test(fileName));
    // The library fails as soon as an entry inflates to more than its stated size. Entries may share their bytes.
    const bytes = wanted.reduce((sum, entry) => sum + Math.max(entry.uncompressedSize, entry.compressedSize), 0);
    if (bytes > limits.xmlBytes || !wanted.some(({ fileName }) => MAIN_PART.test(fileName))) return undefined;
    const xml = new Map<string, Buffer>();
    const streamOf = promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip));
    for (const entry of wanted) xml.set(entry.fileName, await buffer(await streamOf(entry)));
    const media = entries.filter(({ fileName }) => /^word\/(?:media|embeddings)\/./.test(fileName));
    return { xml, media: media.map(({ crc32, uncompressedSize }) => `${crc32} ${uncompressedSize}`).sort() };
  } catch {
    return undefined;
  }
}
