import { expect, test } from 'vitest';
import { Host } from './host.ts';
import { HostPaces } from './pace.ts';
import { Slots } from './slots.ts';

/** How many lanes a host has after 100 answers, with so many URLs ready for a request at a time. */
async function lanesAfterAnswers({ spare, ready, delayMs = 0 }) {
  const host = new Host(
    'site.test',
    { delayMs, perHost: 1 },
    new HostPaces(),
    new Slots(8, spare),
    new AbortController().signal,
  );
  const turns = Array.from({ length: ready }, () => host.takeTurn());
  for (let answers = 0; answers < 100; answers++) {
    const turn = await turns.shift();
    turn.answered();
    turn.release();
    turns.push(host.takeTurn());
  }
  return host.lanes;
}

test.each([
  ['grow to a bound while a cluster keeps the next URL from being ready', { spare: 16, ready: 1 }, 32],
  ['stay while URLs wait for the host', { spare: 16, ready: 3 }, 4],
  ['stay in a directory', { spare: 0, ready: 1 }, 4],
  ['stay under a delay', { spare: 16, ready: 1, delayMs: 1 }, 1],
])("a host's lanes %s", async (_, setting, lanes) => {
  expect(await lanesAfterAnswers(setting)).toBe(lanes);
});
