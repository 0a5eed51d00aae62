// A stream of transactions whose outcome can be checked. Each writes an entry in two tables, and adds one to an account's
// counter. Every other one also moves a coin between two accounts, if both are still as it read them. Half are
// batches, and half use `db.transaction`, which runs its work again by itself.
import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { open } from '@webtable/engine';

const ACCOUNTS = 8;
const ENTRY = { entry: { value: 'json' } };

export async function openLedger(db) {
  return {
    entries: await db.table('entries', ENTRY),
    receipts: await db.table('receipts', ENTRY),
    accounts: await db.table('accounts', {
      count: { value: 'counter', spread: true },
      coins: { value: 'json', keep: { versions: 1 } },
    }),
  };
}

/** The second row lies elsewhere, so that most transactions span shards. */
const receiptOf = (id) => [...id].reverse().join('');

async function transact(db, { entries, receipts, accounts }, id) {
  const from = randomInt(ACCOUNTS);
  const to = randomInt(2) ? (from + 1 + randomInt(ACCOUNTS - 1)) % ACCOUNTS : undefined;
  const put = { entry: { '': { from, to } } };
  if (randomInt(2))
    return db.transaction(async (transaction) => {
      const own = transaction.of(accounts);
      await transaction.of(entries).put(id, put);
      await transaction.of(receipts).put(receiptOf(id), put);
      await own.increment(`${from}`, 'count', '');
      const move = async (row, by) => own.put(row, { coins: { '': ((await own.value(row, 'coins', '')) ?? 0) + by } });
      if (to !== undefined) await Promise.all([move(`${from}`, -1), move(`${to}`, 1)]);
    });
  const batch = db.batch().put(entries, id, put).put(receipts, receiptOf(id), put);
  batch.increment(accounts, `${from}`, 'count', '');
  const move = async (row, by) => {
    const coins = await accounts.value(row, 'coins', '');
    batch.expect(accounts, row, 'coins', '', coins).put(accounts, row, { coins: { '': (coins ?? 0) + by } });
  };
  if (to !== undefined) await Promise.all([move(`${from}`, -1), move(`${to}`, 1)]);
  return batch.commit();
}

/** Goes on until it is killed, or `stop` is aborted. `tell` gets each id with `acknowledged` or the error's code. */
export async function writeEntries(location, { lanes, pauseMs = 0, tell, stop }) {
  const db = await open(location);
  const ledger = await openLedger(db);
  const lane = async () => {
    while (!stop?.aborted) {
      const id = randomUUID();
      const outcome = await transact(db, ledger, id).then(
        () => 'acknowledged',
        (error) => (error.code === undefined ? Promise.reject(error) : error.code),
      );
      tell(id, outcome);
      await sleep(pauseMs);
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  await db.close();
}

/** How many faults of each kind the ledger has, given the outcome that was told for each id. */
export async function checkLedger({ entries, receipts, accounts }, outcomes) {
  const read = (table) => table.scan().map((row) => [row.key, row.value('entry', '')]);
  const [stored, receipted] = [new Map(await read(entries).toArray()), new Map(await read(receipts).toArray())];
  const expected = Array.from({ length: ACCOUNTS }, () => ({ count: 0, coins: 0 }));
  for (const { from, to } of stored.values()) {
    expected[from].count++;
    if (to === undefined) continue;
    expected[from].coins--;
    expected[to].coins++;
  }
  const wrong = async (family) => {
    const found = await Promise.all(expected.map((_, account) => accounts.value(`${account}`, family, '')));
    return found.filter((value, account) => (value ?? 0) !== expected[account][family]).length;
  };
  const told = (...codes) => [...outcomes].flatMap(([id, outcome]) => (codes.includes(outcome) ? id : []));
  const unmatched = (one, other) => [...one.keys()].filter((id) => !other.has(receiptOf(id))).length;
  return {
    lost: told('acknowledged').filter((id) => !stored.has(id)).length,
    refused: told('UNAVAILABLE', 'CONFLICT').filter((id) => stored.has(id)).length,
    torn: unmatched(stored, receipted) + unmatched(receipted, stored),
    counters: await wrong('count'),
    balances: await wrong('coins'),
  };
}
