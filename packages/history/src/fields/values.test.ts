import { expect, test } from 'vitest';
import { cellsOf, day, HOME, newHistory, response } from '../testing/histories.ts';

const FIELDS = { price: '.price', stock: '#stock' };
const site = (rules, more = {}) => ({
  seed: HOME,
  areas: [{ prefix: 'test.site:http/' }],
  rules,
  settings: {},
  addedAt: 0,
  ...more,
});
const page = (price, note = '') => `<html lang=de><p>Kessel ${note}</p>${price ? `<b class=price>${price}</b>` : ''}`;
const listed = async (history, options) =>
  (await history.values(options)).map(({ time, field, number }) => [
    (time - day(0)) / (day(1) - day(0)),
    field,
    number,
  ]);

async function shop(rules = { fields: FIELDS }) {
  const history = await newHistory();
  const prices = ['1.200 €', '1.200 €', '950,50 €', undefined, '950,50 €'];
  for (const [index, price] of prices.entries())
    await history.record(response('/', day(index + 1), page(price, `${index}`)));
  await history.updateDerived();
  await history.sites.save([site(rules)]);
  await history.updateDerived();
  return history;
}

test('a new field has its past values, with a gap where it vanished, and is no change', async () => {
  const [history, plain] = [await shop(), await shop({})];
  expect(await listed(history)).toEqual([
    [5, 'price', 950.5],
    [4, 'price', null],
    [3, 'price', 950.5],
    [1, 'price', 1200],
  ]);
  expect(await listed(history, { since: day(2), until: day(3) })).toEqual([[3, 'price', 950.5]]);
  expect(await history.changes().toArray()).toEqual(await plain.changes().toArray());
});

test('a field that is renamed or removed leaves nothing behind', async () => {
  const history = await shop();
  await history.sites.save([site({ fields: { cost: '.price' } })]);
  await history.updateDerived();
  expect((await history.values()).map(({ field }) => field)).toEqual(Array(4).fill('cost'));
  await history.sites.remove(HOME);
  await history.updateDerived();
  expect(await cellsOf(history, ['webtable.fields'])).toEqual([]);
});

test('the oldest version that retention keeps has the value then in force, and erasing leaves none', async () => {
  const history = await shop();
  await history.retain(site({}, { retention: { maxVersions: 4 } }));
  expect((await listed(history)).at(-1)).toEqual([2, 'price', 1200]);
  await history.erase(HOME);
  expect(await cellsOf(history, ['webtable.fields'])).toEqual([]);
});

test('reindexing makes lost values again', async () => {
  const history = await shop();
  const before = await history.values();
  await (await history.db.table('webtable.fields')).deleteRows({ prefix: '' });
  await history.reindex();
  expect(await history.values()).toEqual(before);
});

test('the values are the same in whatever order the captures arrive', async () => {
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 8; round++) {
    const captures = Array.from({ length: 9 }, (_, index) =>
      response(
        '/',
        day(index),
        page(['1 €', '2 €', undefined][random(3)], `<i id=stock>${random(2)}</i>`),
        random(6) ? 200 : 404,
      ),
    );
    const [ordered, shuffled] = [await newHistory(), await newHistory()];
    for (const history of [ordered, shuffled]) await history.sites.save([site({ fields: FIELDS })]);
    for (const capture of captures) await ordered.record(capture);
    while (captures.length > 0) await shuffled.record(captures.splice(random(captures.length), 1)[0]);
    expect(await shuffled.values()).toEqual(await ordered.values());
    expect((await ordered.values()).length).toBeGreaterThan(2);
  }
});

test("a host's rules reach pages of any site or none, and a site's field of the same name holds", async () => {
  const history = await newHistory();
  const body = '<b class=price>1</b><b class=own>2</b>';
  for (const url of ['/a/', '/b/', 'http://site.test:81/', 'http://sub.site.test/'])
    await history.record(response(url, day(1), body));
  await history.sites.save([
    site({ fields: { price: '.own' } }, { seed: `${HOME}a/`, areas: [{ prefix: 'test.site:http/a/' }] }),
  ]);
  await history.sites.saveHostRules('site.test', { fields: { price: '.price' } });
  await history.updateDerived();
  expect((await history.values()).map(({ url, number }) => [url, number])).toEqual([
    [`${HOME}a/`, 2],
    [`${HOME}b/`, 1],
    ['http://site.test:81/', 1],
  ]);
  await expect(history.sites.saveHostRules('site.test', { ignoreText: ['('] })).rejects.toThrow('regular expression');
  expect(await history.sites.hostRules('site.test')).toEqual({ fields: { price: '.price' } });
});
