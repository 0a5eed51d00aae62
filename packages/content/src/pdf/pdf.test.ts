import { constants, deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { pdf, pdfWith } from '../testing/pdfs.ts';

const read = (body: Buffer) => analyse({ url: 'http://site.test/', type: 'application/pdf', body });

test('a PDF that is damaged or has no text changes by its bytes', async () => {
  for (const pair of [
    [Buffer.from('%PDF-1.4 one'), Buffer.from('%PDF-1.4 two')],
    [pdf([], '/Subject(one)'), pdf([], '/Subject(two)')],
  ]) {
    const [one, two] = await Promise.all(pair.map(read));
    expect(one?.lines).toEqual([]);
    expect(one?.fingerprint).not.toBe(two?.fingerprint);
  }
});

test('a PDF that inflates to gigabytes is given up on, and the next one is read', async () => {
  const flushed = { finishFlush: constants.Z_FULL_FLUSH };
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20, ' '), flushed);
  const text = deflateRawSync('BT /F 12 Tf 50 750 Td (reached) Tj ET');
  const bomb = pdfWith(Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(1500).fill(megabyte), text]));
  const [first, second] = await Promise.all([read(bomb), read(pdf(['fine']))]);
  expect([first.lines, second.lines]).toEqual([[], ['fine']]);
});
