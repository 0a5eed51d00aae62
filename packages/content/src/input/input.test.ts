import { describe, expect, test } from 'vitest';
import { parseAddress } from './address.ts';
import { anyGlob } from './glob.ts';
import { formatAge, formatTime, parseAgeMs, parseTime } from './time.ts';

describe('times', () => {
  test.each([
    ['2024', '2024-01-01T00:00:00.000Z', '2024-12-31T23:59:59.999Z'],
    ['2024-02', '2024-02-01T00:00:00.000Z', '2024-02-29T23:59:59.999Z'],
    [' 2024/6/1 ', '2024-06-01T00:00:00.000Z', '2024-06-01T23:59:59.999Z'],
    ['1 June 2024', '2024-06-01T00:00:00.000Z', '2024-06-01T23:59:59.999Z'],
    ['jun 1, 2024 9:30', '2024-06-01T09:30:00.000Z', '2024-06-01T09:30:59.999Z'],
    ['20240601093015', '2024-06-01T09:30:15.000Z', '2024-06-01T09:30:15.999Z'],
    ['2024-06-01t11:30:15.250+02:00', '2024-06-01T09:30:15.250Z', '2024-06-01T09:30:15.250Z'],
    ['7d', '1970-01-01T00:00:00.000Z', '1970-01-01T00:00:00.000Z'],
  ])('%j runs from %s to %s', (typed, start, end) => {
    expect(['start', 'end'].map((edge) => formatTime(parseTime(typed, edge, 7 * 86_400e6)))).toEqual([start, end]);
  });

  test.each([
    ['today', '2025-01-15T00:00', '2025-01-15T23:59'],
    ['Yesterday', '2025-01-14T00:00', '2025-01-14T23:59'],
    ['yesterday at 9:30', '2025-01-14T09:30', '2025-01-14T09:30'],
    ['Monday', '2025-01-13T00:00', '2025-01-13T23:59'],
    ['last Wed', '2025-01-08T00:00', '2025-01-08T23:59'],
    ['last week', '2025-01-06T00:00', '2025-01-12T23:59'],
    ['last month', '2024-12-01T00:00', '2024-12-31T23:59'],
    ['this year', '2025-01-01T00:00', '2025-12-31T23:59'],
    ['a week ago', '2025-01-08T12:00', '2025-01-08T12:00'],
    ['15 Apr', '2024-04-15T00:00', '2024-04-15T23:59'],
    ['Jan 3rd', '2025-01-03T00:00', '2025-01-03T23:59'],
    ['June 2024', '2024-06-01T00:00', '2024-06-30T23:59'],
    ['15-Apr-2025', '2025-04-15T00:00', '2025-04-15T23:59'],
    ['15  Apr 2025, 06:05', '2025-04-15T06:05', '2025-04-15T06:05'],
    ['Tue, 15 Apr 2025 06:05:00 GMT', '2025-04-15T06:05', '2025-04-15T06:05'],
  ])('on Wednesday 15 January 2025, %j runs from %s to %s', (typed, ...bounds) => {
    const now = Date.UTC(2025, 0, 15, 12) * 1000;
    expect(['start', 'end'].map((edge) => formatTime(parseTime(typed, edge, now)).slice(0, 16))).toEqual(bounds);
  });

  test.each([
    ['15 Apr 25', /is not a time/],
    ['Apr 15 25', /is not a time/],
    ['last yesterday', /is not a time/],
    ['30/06/2024', /Write 30 Jun 2024\./],
    ['soonish', /is not a time/],
    ['2023-02-29', /is not a time/],
    ['03/04/2024', /day or the month first. Write 3 Apr 2024 or 4 Mar 2024/],
  ])('%j is refused', (typed, message) => expect(() => parseTime(typed, 'end')).toThrow(message));

  test('an age is read back as it is written', () => {
    expect(['90s', '6 Hours', '1.5d', '2w'].map((age) => formatAge(parseAgeMs(age)))).toEqual([
      '90s',
      '6h',
      '36h',
      '14d',
    ]);
    for (const months of ['6M', '6 M', '6mo', '6 Months', '6M ago'])
      expect(() => parseTime(months, 'end')).toThrow(/ambiguous. Write 6m for minutes .* 180d/);
    expect(() => parseAgeMs('6M')).toThrow(/ambiguous/);
    expect(['6m', '6 MIN', '6MS'].map(parseAgeMs)).toEqual([360_000, 360_000, 6]);
    expect(() => parseAgeMs('6')).toThrow(/not a length of time/);
  });
});

describe('addresses', () => {
  test.each([
    ['example.org', 'https://example.org/'],
    [' HTTP://Example.org:80/a ', 'http://example.org/a'],
    ['localhost:8080/a', 'https://localhost:8080/a'],
    ['bücher.test', 'https://xn--bcher-kva.test/'],
  ])('%j is %s', (typed, url) => expect(parseAddress(typed).url.href).toBe(url));

  test.each(['htp://example.org', 'http//example.org', './file', '42', 'a@example.org', 'two words', ''])(
    '%j is refused',
    (typed) => {
      expect(() => parseAddress(typed)).toThrow(/is not an http or https URL/);
    },
  );
});

test('a star in a glob crosses slashes, and nothing else is special', () => {
  const fits = anyGlob(['*/a/*.pdf', 'x?[1]']);
  expect(['http://h/a/b/c.pdf', 'http://h/a/c.pdfx', 'x?[1]', 'xy1'].map(fits)).toEqual([true, false, true, false]);
});
