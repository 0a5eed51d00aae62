import { expect, test } from 'vitest';
import { parseNumber } from './number.ts';

test.each([
  ['£1,200.00', 1200],
  ['1 200,00 €', 1200],
  ['1\u202f200,50\u00a0€', 1200.5],
  ['1.200,00', 1200],
  ["CHF 1'200.–", 1200],
  ['1.200,- €', 1200],
  ['₹12,34,567.50', 1234567.5],
  ['Rs.1,299', 1299],
  ['1,234,567', 1234567],
  ['0,125', 0.125],
  ['1234.567', 1234.567],
  ['$.99', 0.99],
  ['$1,200', 1200],
  ['1.200 €', 1200],
  ['-£5.50', -5.5],
  ['-US$5', -5],
  ['CHF-5.00', -5],
  ['Low: −3 °C', -3],
  ['Price - £5', 5],
  ['١٬٢٣٤٫٥', 1234.5],
  ['￥１，２００', 1200],
  ['१२३', 123],
  ['Only 3 left.', 3],
  ['(128)', 128],
  ['12.5%', 12.5],
  ['85 m²', 85],
  ['5 m', 5],
  ['£2.40 per 100 g', 2.4],
  ['1.2k stars', 1200],
  ['£1.1m', 1_100_000],
  ['$5 T-shirt', 5],
  ['€ 12 t', 12],
  ['£20 b/w', 20],
  ['$4 B&B', 4],
  ['£50k/year', 50_000],
  ['3.5万円', 35_000],
  ['1e-7', 1e-7],
])('%s is %d in any language', (text, number) => expect(parseNumber(text)).toBe(number));

test.each([
  ['1.200', 'de', 1200],
  ['1.200', 'en_GB', 1.2],
  ['1,799 €', 'fr', 1.799],
  ['1,200', 'es-MX', 1200],
  ['1.200,50', 'en', 1200.5],
  ['1,5 Milliarden', 'de', 1.5e9],
  ['2 billions', 'fr', 2e12],
  ['5 тыс. руб.', 'ru', 5000],
])('%s in %s is %d', (text, language, number) => expect(parseNumber(text, language)).toBe(number));

test.each([
  'Sold out',
  '1.200',
  '1,200',
  'Was £10, now £8',
  '£10–20',
  '£5 for members, £8 for others',
  '£12 99',
  '$12⁹⁹',
  '1½',
  '2024-06-30',
  '30.06.2024',
  '1.2.3',
  '12:30',
  '1,23,4',
  '(£5.00)',
  '5,00-',
  'A-4',
  '5m',
  '£12 M',
  '$5T-shirt',
  '£20b/w',
  '12345678901234567890',
])('%s is no number, or could be several', (text) => {
  expect(parseNumber(text)).toBeUndefined();
  expect(parseNumber(text, 'not a language')).toBeUndefined();
});

test('it reads what Intl writes, in many languages', () => {
  for (const locale of 'en de fr de-CH en-IN ar-EG fa he ja sv pt-BR nl bn ru pl'.split(' '))
    for (const number of [0.5, -12.25, 1200, 1234567.89])
      for (const options of [{}, { style: 'currency', currency: 'EUR' }] as const) {
        const text = new Intl.NumberFormat(locale, options).format(number);
        expect(parseNumber(text, locale), `${text} in ${locale}`).toBe(number);
      }
});
