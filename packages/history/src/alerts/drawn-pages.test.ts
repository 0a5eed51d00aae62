import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { day, drawn, newHistory, response } from '../testing/histories.ts';

async function receiver() {
  const changes = [];
  const server = createServer(async (request, reply) => {
    changes.push(...JSON.parse(Buffer.concat(await request.toArray()).toString()).changes);
    reply.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { target: `http://127.0.0.1:${server.address().port}/`, changes };
}

test('turning drawing off and on neither breaks a watch nor meets a condition, and an edit in between is told', async () => {
  const [history, { target, changes }] = [await newHistory(), await receiver()];
  await history.alerts.add({ target, vanishes: 'never sell' });
  const shell = (n, title) => response('/', day(n), `<title>${title}</title>`);
  const captures = [
    drawn(shell(0, 'One'), 'We never sell.'),
    shell(1, 'Two'),
    drawn(shell(2, 'Two'), 'We never sell.'),
    shell(3, 'Three'),
    drawn(shell(4, 'Three'), 'We may sell.'),
  ];
  for (const [n, capture] of captures.entries()) await history.record(capture, { crawl: `crawl-${n}` });
  await history.updateDerived();
  await history.alerts.send();
  expect(changes).toMatchObject([{ kind: 'changed', finding: '"never sell" has vanished.' }]);
});
