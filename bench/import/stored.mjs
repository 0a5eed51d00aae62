// Checks a database against the archives that were imported into it, as warcio.js reads them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { open } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { History } from '@webtable/history';
import { WARCParser } from 'warcio';

/** Each response and revisit record must have a visit at its time, and each 200 must give its body back. */
export async function checkImported({ directory, files }) {
  const db = await open(directory, { readOnly: true });
  const table = await db.table('webtable');
  const { pages } = await History.open(db);
  let records = 0;
  for (const file of files)
    for await (const record of new WARCParser(fs.createReadStream(file))) {
      if (record.warcType !== 'response' && record.warcType !== 'revisit') continue;
      const url = record.warcTargetURI;
      const since = Date.parse(record.warcDate) * 1000;
      const visit = await table.version(rowKey(url), 'visit', '', { since, at: since + 999 });
      assert.ok(visit, `${url} has no visit at ${record.warcDate}.`);
      records++;
      if (record.warcType !== 'response' || record.httpHeaders?.statusCode !== 200) continue;
      const body = await pages.body(url, await pages.requireVersion(url, visit.timestamp));
      assert.ok(body.equals(await record.readFully(true)), `${url} has another body at ${record.warcDate}.`);
    }
  await db.close();
  assert.ok(records > 0, 'The archives hold no captures.');
  return records;
}
