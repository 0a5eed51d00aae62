import { expect, test } from 'vitest';
import { hasCurrency } from './currency.ts';

test.each([
  'Now only £5!',
  '12 990 Ft',
  'Rs. 1,299',
  '5 тыс. руб.',
  '49,99\u00a0zł',
  '3.5万円',
  'USD12',
  '1.200,- Kč',
  '$.99',
  '١٢ ريال',
])('%s has a currency', (text) => expect(hasCurrency(text)).toBe(true));

test.each(['Prices in EUR, 12 items', '12 ft', '5 kris', '3 Friends', '1,299 views', '$'])(
  '%s has no currency beside a number',
  (text) => expect(hasCurrency(text)).toBe(false),
);
