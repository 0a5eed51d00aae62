import { expect, test } from 'vitest';
import { day, newHistory, response } from '../testing/histories.ts';
import { sitesMeant } from './meant-sites.ts';

async function stored() {
  const history = await newHistory();
  for (const origin of [
    'http://imported.test',
    'http://port.test:8080',
    'https://a.wide.test',
    'https://parts.test',
    'https://www.twin.test',
  ])
    await history.record(response(`${origin}/a/page`, day(1), 'text'));
  const sites = {
    'https://wide.test/': 'test.wide.',
    'https://parts.test/a/': 'test.parts/a/',
    'https://parts.test/b/': 'test.parts/b/',
    'https://twin.test/': 'test.twin/',
  };
  await history.sites.save(
    Object.entries(sites).map(([seed, prefix]) => ({ seed, areas: [{ prefix }], rules: {}, settings: {}, addedAt: 0 })),
  );
  return history;
}

test.each([
  ['imported.test', ['http://imported.test/']],
  ['port.test', ['http://port.test:8080/']],
  ['a.wide.test', ['https://wide.test/']],
  ['parts.test', ['https://parts.test/a/', 'https://parts.test/b/']],
  ['parts.test/b/', ['https://parts.test/b/']],
  ['https://parts.test/', ['https://parts.test/']],
  ['www.twin.test', ['https://www.twin.test/']],
])('%s means %j', async (typed, seeds) => {
  expect((await sitesMeant(await stored(), typed)).map(({ seed }) => seed)).toEqual(seeds);
});

test.each(['never.test', 'imported.test/a/page', 'port.test:81'])('%s means no site', async (typed) => {
  await expect(sitesMeant(await stored(), typed)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
