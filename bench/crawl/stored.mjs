import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { open } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { History } from '@webtable/history';

/**
 * Checks that a crawl stored each of the folder's `paths` byte for byte, a backlink for each link, and at least
 * `leastLinks` of those. If it was `indexed`, a sample of the pages must be found by their titles.
 */
export async function checkStored({ directory, folder, root, paths, leastLinks, indexed }) {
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
  assert.ok(links.size >= leastLinks, `Only ${links.size} links were stored.`);
  for await (const row of table.scan({ families: ['anchor'] }))
    for (const { qualifier } of row.columns('anchor')) assert.ok(links.delete(`${qualifier} ${row.key}`));
  assert.equal(links.size, 0, 'Backlinks are missing.');
  const sample = indexed ? urls.filter((_, index) => index % 250 === 0 || index === urls.length - 1) : [];
  for (const url of sample) {
    const { title } = await history.pages.version(url);
    const { items } = await history.search(`"${title.replaceAll('"', ' ')}"`, { limit: 100 });
    assert.ok(
      items.some((found) => found.url === url),
      `${url} is not in the index.`,
    );
  }
  await db.close();
}
