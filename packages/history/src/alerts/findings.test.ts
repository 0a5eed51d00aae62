import { expect, test } from 'vitest';
import { conditionsMet } from './findings.ts';

test.each([
  ['available', 'Currently unavailable', false],
  ['available', 'Unavailable? Now available!', true],
  ['sale', 'Salesforce', false],
  ['£5', '£50, or £5.99', false],
  ['£5', 'Only £5.', true],
  ['доступен', 'Недоступен', false],
  ['C++', 'C++20', true],
  ['在庫あり', '現在在庫あります', true],
  ['iPhone', '新型iPhoneを発売', true],
  ['품절', '품절입니다', true],
])('"%s" as whole words in "%s" is %s', (appears, line, isFound) => {
  expect(conditionsMet({ appears }, [], { lines: [line] }, {}) !== undefined).toBe(isFound);
});
