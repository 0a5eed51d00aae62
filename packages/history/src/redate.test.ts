import { rowKey } from '@webtable/engine/web';
import { expect, test, vi } from 'vitest';
import { day, HOME, newHistory, response } from './testing/histories.ts';

const AHEAD = 36_500;
const dated = (time) => ({ date: new Date(time / 1000).toUTCString() });

/** Two sound visits and, on day 3, one under a clock that is far ahead. `dateOn` is what the server says on a day. */
async function jumped(dateOn) {
  const history = await newHistory();
  for (const n of [1, 2, 3])
    await history.record(response('/', day(n === 3 ? n + AHEAD : n), `text ${n}`, 200, dated(dateOn(n))));
  return history;
}

const days = async ({ pages }) =>
  (await pages.versions(HOME, { reverse: true }).toArray()).map(({ time }) => Math.round((time - day(0)) / 86_400e6));

test.each([
  ['right', (n) => day(n)],
  ['a week slow', (n) => day(n - 7)],
  ['a month fast', (n) => day(n + 30)],
])("a visit goes back to its own day when the server's clock is %s", async (_, dateOn) => {
  const history = await jumped(dateOn);
  expect(await history.redate()).toEqual({ pages: 1, visits: 1, estimated: 0 });
  expect(await days(history)).toEqual([1, 2, 3]);
});

test.each([
  ['stands still', () => 0],
  ['was as wrong as ours', (n) => day(n === 3 ? n + AHEAD : n)],
])("when the server's clock %s, the user's word is needed, and is enough", async (_, dateOn) => {
  const history = await jumped(dateOn);
  await expect(history.redate()).rejects.toThrow('--at');
  expect(await history.redate({ at: day(3) })).toMatchObject({ estimated: 1 });
  expect(await days(history)).toEqual([1, 2, 3]);
});

test('a clock that seems to be behind is believed once a server agrees with it', async () => {
  const { clock, db } = await jumped((n) => day(n === 3 ? n + AHEAD : n));
  vi.spyOn(db, 'timestamp').mockReturnValue(day(3 + AHEAD));
  expect([(await clock.check()).kind, clock.now()]).toEqual(['behind', day(3 + AHEAD)]);
  expect(clock.now(Object.entries(dated(Date.now() * 1000)))).toBeLessThanOrEqual(Date.now() * 1000);
});

test('a lost body in the future is named, and does not block the way back', async () => {
  const history = await jumped(day);
  const cell = { family: 'contents', qualifier: '', timestamp: day(3 + AHEAD) };
  await (await history.db.table('webtable')).delete(rowKey(HOME), cell);
  const onFailure = vi.fn();
  await history.redate({ onFailure });
  expect(onFailure.mock.calls).toEqual([[{ url: HOME, message: expect.stringContaining('is removed') }]]);
  expect([await days(history), await history.clock.check()]).toEqual([[1, 2], undefined]);
});
