import { expect, test } from 'vitest';
import { analyserName } from './rules.ts';

test('rules with no text patterns and no fields keep the hash that they were released with', () => {
  expect(analyserName({ ignore: ['.ad'], ignoreText: [], fields: {} }).split('+')[1]).toBe('de51c92b5850');
});

test('each text pattern, field name and field selector makes another name, and their order does not', () => {
  const sets = [
    {},
    { ignoreText: ['a'] },
    { ignore: ['a'] },
    { fields: { a: 'b' } },
    { fields: { a: 'c' } },
    { fields: { c: 'b' } },
  ];
  expect(new Set(sets.map(analyserName)).size).toBe(sets.length);
  expect(analyserName({ fields: { a: 'b', c: 'd' } })).toBe(analyserName({ fields: { c: 'd', a: 'b' } }));
});
