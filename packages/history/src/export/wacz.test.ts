import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import yauzl from 'yauzl';
import { day, HOME, newHistory, response } from '../testing/histories.ts';
import { imported, scratchFile } from '../testing/warcs.ts';
import { exportWarc } from './export.ts';

const SECOND = 1_000_000;
const file = (url, time, type, body) => response(url, time, body, 200, { 'content-type': type });
const PAGE =
  '<title>Guide</title><link rel=stylesheet href=/a.css><img src=/moved><img src=/lost.png><iframe src=/frame></iframe><a href=/other>x</a>';

async function site() {
  const history = await newHistory();
  for (const capture of [
    response('/docs/', day(1), `${PAGE}<img src=/retired.png>`),
    response('/docs/', day(10), PAGE),
    response('/docs/', day(11), PAGE),
    file('/a.css', day(1), 'text/css', 'old'),
    file('/a.css', day(5), 'text/css', '@import "a.css"; p { background: url(https://cdn.test/dot.png) }'),
    file('/a.css', day(20), 'text/css', 'late'),
    file('https://cdn.test/dot.png', day(10) + SECOND, 'image/png', 'dot'),
    file('/retired.png', day(1), 'image/png', 'retired'),
    response('/moved', day(1), '', 301, { location: '/docs/logo.png' }),
    file('/docs/logo.png', day(1), 'image/png', 'logo'),
    response('/frame', day(1), '<img src=/inner.png>'),
    file('/inner.png', day(1), 'image/png', 'inner'),
    response('/other', day(10), 'other'),
  ])
    await history.record(capture);
  return history;
}

async function unzip(name: string) {
  const entries: Record<string, { bytes: Buffer; method: number }> = {};
  const zip = await yauzl.openPromise(name);
  for await (const entry of zip.eachEntry())
    entries[entry.fileName] = {
      bytes: await buffer(await zip.openReadStreamPromise(entry)),
      method: entry.compressionMethod,
    };
  return entries;
}

const sha256 = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

test('with assets, a day’s export has all that its pages show on that day, once, and no other page', async () => {
  const out = scratchFile('out.warc');
  const options = { under: `${HOME}docs/`, since: day(10), until: day(10), withAssets: true };
  expect(await exportWarc(await site(), out, options)).toMatchObject({ captures: 7, missingAssets: 1 });
  expect((await imported(out)).stored.map((each) => each.split(' ', 2).join(' ')).sort()).toEqual([
    '/a.css 5',
    '/docs/ 10',
    '/docs/logo.png 1',
    '/frame 1',
    '/inner.png 1',
    '/moved 1',
    'https://cdn.test/dot.png 10',
  ]);
});

test('a WACZ has true digests, a sorted index that leads to each record, and a page for each change', async () => {
  const out = scratchFile('docs.wacz');
  const { captures } = await exportWarc(await site(), out, { under: `${HOME}docs/` });
  const entries = await unzip(out);
  const lines = (name) => `${entries[name].bytes}`.trimEnd().split('\n');
  const manifest = entries['datapackage.json'].bytes;
  expect(JSON.parse(`${entries['datapackage-digest.json'].bytes}`)).toEqual({
    path: 'datapackage.json',
    hash: sha256(manifest),
  });
  expect(JSON.parse(`${manifest}`)).toMatchObject({
    profile: 'data-package',
    wacz_version: '1.1.1',
    resources: ['archive/data.warc.gz', 'indexes/index.cdxj', 'pages/pages.jsonl'].map((path) => ({
      path,
      hash: sha256(entries[path].bytes),
      bytes: entries[path].bytes.length,
    })),
  });

  const { bytes: archive, method } = entries['archive/data.warc.gz'];
  const index = lines('indexes/index.cdxj');
  expect([method, index.length, index]).toEqual([0, captures, index.toSorted()]);
  expect(index[0]).toMatch(/^test,cdn\)\/dot\.png 20240110120001000 \{/);
  for (const line of index) {
    const { url, offset, length, digest } = JSON.parse(line.slice(line.indexOf('{')));
    const record = `${gunzipSync(archive.subarray(Number(offset), Number(offset) + Number(length)))}`;
    expect(record).toContain(`WARC-Target-URI: ${url}\r\n`);
    expect(record).toContain(`WARC-Payload-Digest: ${digest}\r\n`);
  }
  const [header, ...pages] = lines('pages/pages.jsonl').map((line) => JSON.parse(line));
  expect(header.format).toBe('json-pages-1.0');
  expect(pages.slice(0, 2)).toEqual(
    [1, 10].map((n) => ({ url: `${HOME}docs/`, ts: new Date(day(n) / 1000).toISOString(), title: 'Guide' })),
  );
});

test('a WACZ that fails part of the way leaves the old file, and nothing temporary', async () => {
  const [history, out] = [await site(), scratchFile('docs.wacz', Buffer.from('old'))];
  vi.stubEnv('TMPDIR', path.dirname(out));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.spyOn(history.pages.exact, 'body').mockRejectedValue(new Error('The disk has gone.'));
  await expect(exportWarc(history, out)).rejects.toThrow('The disk has gone.');
  expect([fs.readdirSync(path.dirname(out)), fs.readFileSync(out, 'utf8')]).toEqual([['docs.wacz'], 'old']);
});
