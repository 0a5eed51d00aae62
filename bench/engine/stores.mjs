// The contenders behind one face. All have the same durability: a write has reached the operating system when it is
// acknowledged, and is not synced. None compresses, and all have Webtable's default memory.
import path from 'node:path';

const MIB = 1024 * 1024;
const [WRITE_BUFFER_BYTES, CACHE_BYTES] = [24 * MIB, 32 * MIB];

async function webtable(directory) {
  const { open } = await import('@webtable/engine');
  const db = await open(directory);
  const table = await db.table('rows', { data: { value: 'bytes' } });
  return {
    put: (key, value) => table.put(key, { data: { '': value } }),
    putAll(entries) {
      const batch = db.batch();
      for (const [key, value] of entries) batch.put(table, key, { data: { '': value } });
      return batch.commit();
    },
    get: (key) => table.value(key, 'data', ''),
    async scan(visit) {
      for await (const row of table.scan()) visit(row.key, row.value('data', ''));
    },
    close: () => db.close(),
  };
}

async function classicLevel(directory) {
  const { ClassicLevel } = await import('classic-level');
  const db = new ClassicLevel(directory, {
    valueEncoding: 'buffer',
    compression: false,
    writeBufferSize: WRITE_BUFFER_BYTES,
    cacheSize: CACHE_BYTES,
  });
  await db.open();
  return {
    put: (key, value) => db.put(key, value),
    putAll(entries) {
      const batch = db.batch();
      for (const [key, value] of entries) batch.put(key, value);
      return batch.write();
    },
    get: (key) => db.get(key),
    getSync: (key) => db.getSync(key),
    async scan(visit) {
      for await (const [key, value] of db.iterator({ highWaterMarkBytes: MIB })) visit(key, value);
    },
    close: () => db.close(),
  };
}

async function betterSqlite(directory) {
  const { default: Sqlite } = await import('better-sqlite3');
  const db = new Sqlite(path.join(directory, 'rows.db'));
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = NORMAL');
  db.pragma(`cache_size = -${(WRITE_BUFFER_BYTES + CACHE_BYTES) / 1024}`);
  // With row ids, since without them a value of this size spills into a page of its own.
  db.exec('CREATE TABLE IF NOT EXISTS rows (key TEXT PRIMARY KEY, value BLOB)');
  const insert = db.prepare('INSERT OR REPLACE INTO rows VALUES (?, ?)');
  const select = db.prepare('SELECT value FROM rows WHERE key = ?').pluck();
  const all = db.prepare('SELECT key, value FROM rows ORDER BY key').raw();
  return {
    put: (key, value) => insert.run(key, value),
    putAll: db.transaction((entries) => {
      for (const [key, value] of entries) insert.run(key, value);
    }),
    get: (key) => select.get(key),
    scan(visit) {
      for (const [key, value] of all.iterate()) visit(key, value);
    },
    close: () => db.close(),
  };
}

export const STORES = { Webtable: webtable, 'classic-level': classicLevel, 'better-sqlite3': betterSqlite };
