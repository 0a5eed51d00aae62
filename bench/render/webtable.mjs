import assert from 'node:assert/strict';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { inScratch, webtableCommand } from '../frame/measure.mjs';
import { measureTree } from './process-tree.mjs';
import { clauseOf, pathOf } from './site.mjs';

/** Crawls the site with a flag, and checks that the text of every page was stored. */
export function crawlWith(flag, root, pages, onMemory) {
  return inScratch(async (directory) => {
    const urlOf = (page) => new URL(pathOf(page), root).href;
    const args = [webtableCommand, 'crawl', urlOf(0), '--db', directory, '--json', flag];
    const result = await measureTree(args, { onMemory });
    const db = await open(directory, { readOnly: true });
    try {
      const history = await History.open(db);
      for (let page = 0; page < pages; page++) {
        const { lines } = await history.pages.read(urlOf(page), await history.pages.requireVersion(urlOf(page)));
        assert.ok(lines.includes(clauseOf(page, 19)), `${urlOf(page)} was stored without its text.`);
      }
    } finally {
      await db.close();
    }
    return { ...result, drawn: JSON.parse(result.stdout).drawn };
  });
}
