import { expect, test } from 'vitest';
import { defineAlert, readBound } from './definition.ts';

test.each([
  ['https://hooks.slack.com/services/T/B/secret', 'slack', 'https://hooks.slack.com'],
  ['https://discord.com/api/webhooks/1/secret', 'discord', 'https://discord.com'],
  [
    'https://prod-1.westus.logic.azure.com:443/workflows/1?sig=secret',
    'teams',
    'https://prod-1.westus.logic.azure.com',
  ],
  [
    'https://a.1.environment.api.powerplatform.com/x?sig=secret',
    'teams',
    'https://a.1.environment.api.powerplatform.com',
  ],
  ['https://:secret@ntfy.sh/secret', 'ntfy', 'https://ntfy.sh'],
  ['https://notdiscord.com/secret', 'json', 'https://notdiscord.com'],
  ['MAILTO:a@example.org, b%2Bc@example.org', 'mail', 'mailto:a@example.org,b+c@example.org'],
  ['a@example.org', 'mail', 'mailto:a@example.org'],
])('%s is known as %s, and shown without its secret', (target, as, shown) => {
  expect(defineAlert({ target }).alert).toMatchObject({ as, target: shown });
});

test.each([
  [{ target: 'hooks.slack.com/secret' }, 'must be a URL'],
  [{ target: 'mailto:a@example.org%0d%0aBcc:b@example.org' }, 'not a mail address'],
  [{ target: 'mailto:a@example.org?bcc=b@example.org' }, 'not a mail address'],
  [{ target: 'https://ntfy.sh/' }, 'topic'],
  [{ as: 'mail' }, 'mailto:'],
  [{ below: 3 }, 'name of a field'],
  [{ field: 'price=.price' }, 'name of a field'],
  [{ appears: ' ' }, 'empty'],
  [{ digest: '25:00' }, 'time of day'],
  [{ dashboard: 'watch' }, "dashboard's address"],
])('%j is refused without repeating a secret', (request, why) => {
  const define = () => defineAlert({ target: 'https://example.org/secret', ...request });
  expect(define).toThrow(why);
  expect(define).not.toThrow('secret');
});

test("a dashboard's token is kept out of links", () => {
  const { alert } = defineAlert({ target: 'a@example.org', dashboard: 'https://u:p@watch.test/app?token=secret' });
  expect(alert.dashboard).toBe('https://watch.test/app/');
});

test('a bound that can be read in two ways is refused, with a way to write each', () => {
  for (const typed of ['1,200', '1.200', '€1.200']) expect(() => readBound(typed)).toThrow('Write 1200 or 1.2.');
  expect(() => readBound('-1.459')).toThrow('Write -1459 or -1.4590.');
  const clear = ['1.4590', '0.125', '1,200.50', '19,99', '1,200,000', '£1,200'];
  expect(clear.map(readBound)).toEqual([1.459, 0.125, 1200.5, 19.99, 1_200_000, 1200]);
});
