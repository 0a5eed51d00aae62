import { describe, expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { diffLines } from '../diff/lines.ts';
import { jsonPathOfLine } from './json-lines.ts';
import { checkJsonPath } from './json-path.ts';

const read = (body, rules?, type = 'application/json') =>
  analyse(
    { url: 'http://site.test/', type, body: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)) },
    rules,
  );
const differ = async (before, after, rules?) =>
  (await read(before, rules)).fingerprint !== (await read(after, rules)).fingerprint;

test('each value has a line with its path', async () => {
  const body = { tags: ['a', 1], 'odd key': null, plans: [{ fee: 4, id: 7 }, { fee: 5 }], rows: [[1, 2]], none: {} };
  expect((await read(body)).lines).toEqual([
    '$.none: {}',
    '$["odd key"]: null',
    '$.plans[?@.id==7].id: 7',
    '$.plans[?@.id==7].fee: 4',
    '$.plans[*]: {…}',
    '$.plans[*].fee: 5',
    '$.rows[*]: [1, 2]',
    '$.tags[*]: "a"',
    '$.tags[*]: 1',
  ]);
});

test.each([
  ['{"a":1,"b":[2]}', '\ufeff{\r\n "b": [ 2 ],\r\n "a": 1 }'],
  ['["é/"]', '["\\u00e9\\/"]'],
  ['[1, 100, 0, 0.5]', '[1.0, 1e2, -0.0, 0.50000000000000000000]'],
  ['[12345678901234567890123]', '[1.2345678901234567890123E+22]'],
  ['[1e400]', '[10e399]'],
])('%s is the same as %s', async (before, after) => expect(await differ(before, after)).toBe(false));

test.each([
  ['[9007199254740992]', '[9007199254740993]'],
  ['[0.10000000000000000001]', '[0.10000000000000000002]'],
  ['[1e400]', '[1e401]'],
  ['[12345678901234567890]', '["12345678901234567890"]'],
  ['["a b"]', '["a  b"]'],
  ['[1,2]', '[2,1]'],
  ['[{"a":1},{"b":2}]', '[{"a":1,"b":2}]'],
  ['[{"id":1,"a":1},{"id":1,"z":2}]', '[{"id":1,"a":1,"z":2},{"id":1}]'],
  ['{"__proto__":1}', '{"__proto__":2}'],
])('%s differs from %s', async (before, after) => expect(await differ(before, after)).toBe(true));

test('long numbers keep their digits in lines and fields', async () => {
  const { lines, fields } = await read('{"n":-12345678901234567890.10}', { fields: { n: '$[?@ < 0]' } });
  expect([lines, fields]).toEqual([['$.n: -12345678901234567890.1'], { n: '-12345678901234567890.1' }]);
});

test.each([(n) => ({ id: n, fee: 1 }), (n) => ({ at: n, fee: 1 }), (n) => n])(
  'a new first item of a long array leaves the other lines alone',
  async (item) => {
    const items = Array.from({ length: 2001 }, (_, n) => item(n));
    const edits = diffLines((await read(items.slice(1))).lines, (await read(items)).lines);
    expect(edits.flatMap(({ kind, items }) => (kind === 'same' ? [] : items))).toHaveLength(
      (await read([item(0)])).lines.length,
    );
  },
);

test.each(['text/html', 'text/plain', '', 'application/ld+json'])(
  'JSON is known when it is served as %j',
  async (type) => {
    expect((await read('{"a":1}', {}, type)).lines).toEqual(['$.a: 1']);
  },
);

test.each([
  ['not valid', '{"a": 1,}'],
  ['a name that is a long number', '{12345678901234567890: 1}'],
  ['nested 100,000 deep', '['.repeat(1e5) + ']'.repeat(1e5)],
  ['a long name over many values', `{"${'k'.repeat(1e5)}":[${'1,'.repeat(1e5)}1]}`],
])('what is %s is read as text, and its paths are reported', async (_, body) => {
  expect(await read(body, { ignore: ['$.a'] })).toMatchObject({ lines: [body], unmatched: ['$.a'] });
});

describe('rules', () => {
  const shop = (at, fee = 4) => ({ at, plans: [{ id: at, name: 'Pro', fee }] });

  test.each([
    [{ ignore: ['$.at', '$..id', '.ad'] }, ['$.plans[?@.name=="Pro"].name: "Pro"', '$.plans[?@.name=="Pro"].fee: 4']],
    [{ only: ['$.plans[*].fee', 'main'] }, ['$.plans[?@.id==1].fee: 4']],
    [
      { only: ["$.plans[?match(@.name, 'P.*')]"], ignore: ['$..id', '$..name'] },
      ['$.plans[*]: {…}', '$.plans[*].fee: 4'],
    ],
  ])('under %j only the fee counts', async (rules, lines) => {
    expect(await read(shop(1), rules)).toMatchObject({ lines, unmatched: undefined });
    expect([await differ(shop(1), shop(2), rules), await differ(shop(1), shop(1, 5), rules)]).toEqual([false, true]);
  });

  test('CSS selectors leave it whole, and ignored text is taken out', async () => {
    expect((await read({ a: 'x build 7' }, { only: ['main'], ignoreText: [' build \\d'] })).lines).toEqual([
      '$.a: "x"',
    ]);
  });

  test('a field is its first match, and a path with none is reported', async () => {
    const fields = { name: '$..name', plan: '$.plans[0]', lost: '$.lost', css: '.fee' };
    const analysis = await read(shop(1), { fields, ignore: ['$.plans'] });
    expect(analysis.fields).toEqual({ name: 'Pro', plan: '{"fee": 4, "id": 1, "name": "Pro"}' });
    expect(analysis.unmatched).toEqual(['$.lost']);
  });

  test.each([
    [`$${'..*'.repeat(12)}`, `${'['.repeat(200)}${']'.repeat(200)}`],
    ['$[?$[?$[?@ == 2]]]', `[${'1,'.repeat(5000)}1]`],
    ["$[?match(@, '(a+)+b')]", `["${'a'.repeat(5000)}"]`],
  ])('%s comes to an end', async (path, body) => {
    expect((await read(body, { ignore: [path] })).unmatched).toEqual([path]);
  });

  test.each(['$.[', '$a', '$[?nothing(@)]'])('%s is refused', (path) => {
    expect(() => checkJsonPath(path)).toThrow(/is not a JSONPath/);
  });

  test('the path of a line finds that value in every item', async () => {
    const body = {
      'a: [?b': [
        { name: 'x"]: y', é: 1 },
        { name: 'z', é: 2 },
      ],
    };
    const path = jsonPathOfLine((await read(body)).lines[1]);
    expect([path, jsonPathOfLine('$5: cheap')]).toEqual(['$["a: [?b"][*].é', undefined]);
    expect((await read(body, { only: [path] })).lines).toHaveLength(2);
  });
});
