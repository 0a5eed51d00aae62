import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { base32 } from '@webtable/content';
import { expect, test } from 'vitest';
import { readArchive } from './read.ts';
import { failureRecord, responseRecord, revisitRecord, warcinfoRecord } from './warc/record-writer.ts';
import { gzipRecord } from './write.ts';

const [url, time, body] = ['https://example.org/', Date.UTC(2024, 0, 1) * 1000 + 7, Buffer.from('<p>Fares')];
const sha1 = base32(createHash('sha1').update(body).digest());
const head = { url, time, status: 200, headers: [['content-type', 'text/html']], sha1 };

const eventsIn = (...chunks) => Readable.from(readArchive({ name: 'a.warc', chunks: Readable.from(chunks) })).toArray();

test('a response, a revisit and a failed visit are read as they were written', async () => {
  const { bytes, ref } = responseRecord(head, body);
  const failure = { url, time: time + 2, error: 'timeout', message: 'It took too long.' };
  const records = [
    warcinfoRecord('Test'),
    bytes,
    revisitRecord({ ...head, time: time + 1 }, ref),
    failureRecord(failure),
  ];

  const events = await eventsIn(...(await Promise.all(records.map(gzipRecord))));

  expect(events.map(({ reading }) => reading)).toMatchObject([
    { capture: { url, time, status: 200, headers: head.headers, body }, id: ref.id.slice(1, -1) },
    { url, time: time + 1, status: 200, original: { digest: `sha1:${sha1}`, id: ref.id.slice(1, -1), url, time } },
    { capture: failure },
  ]);
});

test('a file that is cut off gives what came before, and then a problem that names the place', async () => {
  const { bytes } = responseRecord(head, body);
  expect(await eventsIn(bytes, bytes.subarray(0, -10))).toMatchObject([
    { file: 'a.warc', reading: { capture: { body } } },
    { file: 'a.warc', problem: expect.stringContaining(`a.warc, byte ${bytes.length}: the file is cut off.`) },
  ]);
});
