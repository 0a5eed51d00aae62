// How long one page's newest version takes to read, by how many it has.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { open } from '@webtable/engine';
import { webtableSchema } from '@webtable/engine/web';
import { inScratch } from '../frame/measure.mjs';

const PAGE_BYTES = 10_000;
const READS = 20_000;
const UNCACHED_READS = 100;
const KEY = 'com.example.www/';

async function microsPerRead(read, newest, reads = READS) {
  let start;
  // The first half warms the compiler and the cache.
  for (let index = 0; index < 2 * reads; index++) {
    if (index === reads) start = performance.now();
    assert.ok(newest.equals(await read()));
  }
  return (1000 * (performance.now() - start)) / reads;
}

export function round({ versions }) {
  return inScratch(async (directory) => {
    const db = await open(directory);
    const pages = await db.table('pages', webtableSchema);
    const page = Buffer.from(randomBytes(PAGE_BYTES / 2).toString('hex'));
    for (let version = 0; version < versions; version++) {
      page.write(`Version ${version}`, (version * 7919) % (PAGE_BYTES - 20));
      await pages.put(KEY, { contents: { '': page } });
    }
    const cell = () => pages.value(KEY, 'contents', '');
    const row = async () => (await pages.get(KEY)).value('contents', '');
    const results = {};
    for (const state of ['as written', 'after compaction']) {
      results[`value(), ${state}`] = await microsPerRead(cell, page);
      results[`get(), ${state}`] = await microsPerRead(row, page);
      await db.compact();
    }
    await db.close();
    const uncached = await open(directory, { readOnly: true, cacheBytes: 0 });
    const table = await uncached.table('pages');
    results['value(), with no cache'] = await microsPerRead(
      () => table.value(KEY, 'contents', ''),
      page,
      UNCACHED_READS,
    );
    await uncached.close();
    return results;
  });
}
