import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { open } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { History } from '@webtable/history';

/**
 * Checks that a crawl stored each of the folder's `paths` byte for byte, and a backlink for each link. If it was
 * `indexed`, a search for the first page's title must find something.
 */
export async function checkStored({ directory, folder, root, paths, indexed }) {
  const db = await open(directory, { readOnly: true });
  const history = await History.open(db);
  const table = await db.table('webtable');
  const urls = paths.map((file) => new URL(file, root).href);
  const files = new Map(urls.map((url, index) => [rowKey(url), path.join(folder, paths[index])]));
  const links = new Set();
  for await (const row of table.scan({ families: ['contents', 'outlinks'] })) {
    for (const { to } of row.value('outlinks', '')?.links ?? []) links.add(`${row.key} ${rowKey(to)}`);
    if (!files.has(row.key)) continue;
    assert.ok(fs.readFileSync(files.get(row.key)).equals(row.value('contents', '')), `${row.key} has another body.`);
    files.delete(row.key);
  }
  assert.deepEqual([...files.keys()], [], 'Pages are missing.');
  assert.ok(links.size >= paths.length, 'Links are missing.');
  for await (const row of table.scan({ families: ['anchor'] }))
    for (const { qualifier } of row.columns('anchor')) assert.ok(links.delete(`${qualifier} ${row.key}`));
  assert.equal(links.size, 0, 'Backlinks are missing.');
  if (indexed) {
    const { title } = await history.pages.version(urls[0]);
    assert.ok((await history.search(title.match(/\p{L}+/gu).at(-1))).items.length > 0, 'The index is empty.');
  }
  await db.close();
}
