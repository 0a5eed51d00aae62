import { expect, test } from 'vitest';
import { csvCell } from './csv.ts';

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['  =1', "'  =1"],
  ['＝1', "'＝1"],
  ['\t=1', `"'\t'=1"`],
  ['a;=1', `"a;'=1"`],
  ['a\n=1', `"a\n'=1"`],
  ['say "a,b"', '"say ""a,b"""'],
  ['a-b', 'a-b'],
  [-1, '-1'],
  [undefined, ''],
])('the cell for %j is %j', (value, cell) => {
  expect(csvCell(value)).toBe(cell);
});
