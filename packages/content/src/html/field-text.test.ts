import { expect, test } from 'vitest';
import { parseNumber } from '../values/index.ts';
import { readFields } from './selection.ts';
import { PageTree } from './tree.ts';

test.each([
  ['$19<sup>99</sup>', '$19 99', undefined],
  ['<span>19</span><span class=cents>99</span> €', '19 99 €', undefined],
  ['<del>249</del> <ins>199</ins> €', '249 | 199 €', undefined],
  ['<p>249</p><p>199 €</p>', '249 | 199 €', undefined],
  ['<b>$</b><b>19</b><sup>.99</sup>', '$19.99', 19.99],
  ['<b>19</b><b>,</b><b>99</b> €', '19,99 €', 19.99],
  ['<b>1 200 </b> <i>kr</i>', '1 200 kr', 1200],
  ['1<!-- -->9<i hidden>7</i>', '19', 19],
])('the field %s has the text %s, and the number %s', (html, text, number) => {
  const { price } = readFields(new PageTree(`<div>${html}</div>`), { fields: { price: 'div' } }).fields;
  expect([price, parseNumber(price)]).toEqual([text, number]);
});
