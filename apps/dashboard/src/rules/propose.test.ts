import { expect, test } from 'vitest';
import { day, HOME, newHistory, response } from '../../../../packages/history/src/testing/histories.ts';
import { effectOn } from './preview.ts';
import { proposeRules } from './propose.ts';
import { proposePattern } from './propose-pattern.ts';

const PROSE = `<p>${'The harbour is open to all boats, in any weather. '.repeat(8)}</p>`;

test.each([
  ['<p>It is <span id=clock>@</span> here</p>', '10:15', '11:40', '#clock'],
  ['<div class="css-1x2y3z mt-4 promo"><p>Try @</p></div>', 'kayaks', 'canoes', '.promo'],
  ['<div id=ember412 class="Box_root__aB3xZ" data-testid=teaser>@</div>', 'Kayaks', 'Canoes', '[data-testid="teaser"]'],
  ['<p class=note>Fixed</p><footer><p class=note>@</p></footer>', 'Kayaks', 'Canoes', 'footer .note'],
  [`<main>${PROSE}<p>@</p></main>`, 'Kayaks', 'Canoes', 'main > p:nth-of-type(2)'],
  ['<p class=terms>The fee is 3 percent. Build @.</p>', 'ab1', 'f9c2', 'Build \\w+\\.'],
  ['{"items":[{"id":1,"seen":"@"}]}', 'a', 'b', '$.items[*].seen'],
])('the rule proposed for change %# hides it', async (template, before, after, expected) => {
  const history = await newHistory();
  const isJson = template.startsWith('{');
  const sides = [];
  for (const [index, words] of [before, after].entries()) {
    const body = (isJson ? '' : PROSE) + template.replace('@', words);
    const type = { 'content-type': isJson ? 'application/json' : 'text/html' };
    const { version } = await history.record(response('/', day(index), body, 200, type));
    const { lines } = await history.pages.read(HOME, version);
    sides.push({ version, start: lines.findLast((line) => line.includes(words)) });
  }
  const [{ kind, rule }] = await proposeRules(history, HOME, sides);
  expect(rule).toBe(expected);
  expect(await effectOn(history, HOME, day(1), { [kind]: [rule] })).toBe('hidden');
});

test('a preview tells a rule that hides part of a major change from one that misses it', async () => {
  const history = await newHistory();
  for (const [index, verb] of ['never sell', 'gladly share'].entries())
    await history.record(
      response(
        '/',
        day(index),
        `${PROSE}<p id=a>We ${verb} your name.${PROSE}<p>Our fee is ${index ? 'doubled' : 'fixed'} for all boats.`,
      ),
    );
  await history.updateDerived();
  expect(await effectOn(history, HOME, day(1), { ignore: ['#a'] })).toBe('shortened');
  expect(await effectOn(history, HOME, day(1), { ignoreText: ['harbour'] })).toBe('kept');
});

test.each([
  ['Last updated 6 May 2025 by us', 'Last updated 9 May 2025 by us', 'Last updated 12 January 2026 by us'],
  ['Seen by 999 people (today)', 'Seen by 1,204 people (today)', 'Seen by 2,000,001 people (today)'],
  ['Posted 1 hour ago', 'Posted 3 days ago', 'Posted 12 minutes ago'],
])('the pattern for "%s" and "%s" also fits "%s"', (old, now, later) => {
  const pattern = new RegExp(proposePattern(old, now), 'u');
  expect([old, now, later].map((line) => line.replace(pattern, ''))).toEqual(['', '', '']);
});

test.each([
  ['We collect 3 things', 'We sell 4 things'],
  ['12', '13'],
])('no pattern is proposed for "%s" and "%s"', (old, now) => expect(proposePattern(old, now)).toBeUndefined());
