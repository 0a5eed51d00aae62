import { expect, test } from 'vitest';
import { day, HOME, newHistory, response } from '../testing/histories.ts';
import { describeTarget } from './redirect-target.ts';

const moved = (url, time, location) => response(url, time, '', 301, { location });
const changed = ({ edits }) => edits.flatMap(({ kind, items }) => (kind === 'same' ? [] : `${kind} ${items}`));

async function historyOf(...captures) {
  const history = await newHistory();
  for (const capture of [response('old', day(1), '<h1>Terms</h1>Fee 4'), moved('old', day(2), '/new'), ...captures])
    await history.record(capture);
  return history;
}
const terms = (url, time, fee) => response(url, time, `<h1>Terms</h1>Fee ${fee}`);

test.each([
  ['after it', [terms('new', day(2) + 9, 5)]],
  ['before it', [terms('new', day(2) - 9, 5), terms('new', day(3) - 9, 6), moved('old', day(3), '/new')]],
  ['in every crawl', [terms('new', day(1) + 9, 3), terms('new', day(2) + 9, 5), terms('new', day(3), 6)]],
  ['through a chain', [moved('new', day(2) + 5, '/newer'), terms('newer', day(2) + 9, 5)]],
])('a page that moved is compared with its target as that crawl found it, %s', async (_, captures) => {
  expect(changed(await (await historyOf(...captures)).diff(`${HOME}old`))).toEqual(['removed Fee 4', 'added Fee 5']);
});

test('between two times, each side has the target as it was then', async () => {
  const history = await historyOf(
    terms('new', day(2) + 9, 5),
    moved('old', day(3), '/new'),
    terms('new', day(3) + 9, 6),
  );
  expect(changed(await history.diff(`${HOME}old`, { from: day(1) }))).toEqual(['removed Fee 4', 'added Fee 6']);
  expect(changed(await history.diff(`${HOME}old`, { from: day(2) }))).toEqual(['removed Fee 5', 'added Fee 6']);
});

test.each([
  [[], /new, which was not stored/],
  [[response('new', day(2) + 9, 'No', 404)], /new, which answered 404/],
  [[moved('new', day(2) + 9, '/old')], /do not reach a page/],
])('a target with no text gives no edits, and the reason', async (captures, reason) => {
  const { edits, toTarget } = await (await historyOf(...captures)).diff(`${HOME}old`);
  expect([edits, describeTarget(toTarget)]).toEqual([[], expect.stringMatching(reason)]);
});
