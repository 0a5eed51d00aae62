import { expect, test } from 'vitest';
import { pageKey, pageUrl, rowKey, urlOf } from './index.ts';

test.each([
  ['#/fees', '#/fees'],
  ['#!/fees?year=2024#top', '#!/fees?year=2024'],
  ['#/caf%c3%a9?', '#/caf%C3%A9'],
  ['#/café au lait', '#/caf%C3%A9%20au%20lait'],
  ['#/', ''],
  ['#!/', ''],
  ['#fees', ''],
  ['#top#/fees', ''],
])('the fragment %s has the route "%s"', (fragment, route) => {
  const url = `https://Example.org/docs/${fragment}`;
  expect([pageUrl(url), urlOf(pageKey(url))]).toEqual(Array(2).fill(`https://example.org/docs/${route}`));
  expect(rowKey(url)).toBe('org.example/docs/');
});
