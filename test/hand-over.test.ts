// Real processes: one holds the database, and the others hand it their work.
import { once } from 'node:events';
import http from 'node:http';
import { expect, test, vi } from 'vitest';
import { HOME, links, listen, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { http as answer, warcRecord } from '../packages/history/src/testing/warcs.ts';
import { finished, terminal } from './command.ts';

const until = (check) => vi.waitFor(check, { timeout: 40_000 });

async function busy() {
  const user = terminal();
  const state = { hangs: true };
  const web = await serveWeb({
    'http://slow.test/': () => {},
    '/': links('/a', '/b'),
    '/a': 'a',
    '/b': () => (state.hangs ? undefined : 'b'),
  });
  const flags = ['--connect-to', `::127.0.0.1:${web.port}`, '--delay', '0', '--timeout', '600'];
  const holder = user.start('crawl', 'http://slow.test/', ...flags);
  await until(() => expect(web.hits('http://slow.test/')).toHaveLength(1));
  const startGuest = async () => {
    const guest = user.start('crawl', HOME, '--json', ...flags);
    const result = finished(guest);
    await until(async () => expect([web.hits('/b').length, (await user.json('ls')).length]).toEqual([1, 2]));
    return { guest, result };
  };
  return { ...user, state, web, flags, holder, startGuest };
}

test('a command prints the same and exits the same, whether or not it is handed over', async () => {
  const [alone, beside] = [terminal(), await busy()];
  const outputs = [];
  for (const user of [alone, beside]) {
    const importing = user.start('import', '-');
    importing.stdin.end(
      Buffer.concat([1, 2].map((day) => warcRecord('response', 'http://old.test/', day, answer(`${day}`)))),
    );
    const results = [await finished(importing)];
    for (const words of [
      ['rules', 'old.test', '--ignore', '.advert'],
      ['retention', 'old.test', '--max-versions', '1'],
      ['import', 'missing.warc', '.'],
      ['forget', 'old.test', '--purge'],
      ['forget', 'old.test'],
      ['compact', 'no-such-table'],
    ])
      results.push(await user.run(...words));
    const plain = (text) =>
      text.replace(/^Created a database.*\n/, '').replace(/ Its tables are.*| The tables are.*/, '');
    outputs.push(results.map(({ code, out, err }) => [code, out, plain(err)]));
  }
  expect(outputs[1]).toEqual(outputs[0]);
  expect(outputs[0].map(([code]) => code)).toEqual([0, 0, 0, 1, 0, 1, 1]);
  expect(beside.holder.exitCode).toBeNull();
});

test.each(['SIGKILL', 'SIGTERM'])('after the holder gets %s, its guest takes over and finishes', async (signal) => {
  const { holder, startGuest, state, ok } = await busy();
  const { result } = await startGuest();
  state.hangs = false;
  holder.kill(signal);
  const { code, out } = await result;
  expect([code, JSON.parse(out)]).toMatchObject([0, { new: 3, stopped: false }]);
  await ok('check');
});

test('Ctrl-C stops a guest alone, and so does its death', async () => {
  const { holder, startGuest, start, flags, web, ok } = await busy();
  const { guest, result } = await startGuest();
  guest.kill('SIGINT');
  expect(await result).toMatchObject({ code: 130, err: expect.stringContaining('The same command goes on') });
  const second = start('crawl', HOME, ...flags);
  await until(() => expect(web.hits('/b')).toHaveLength(2));
  second.kill('SIGKILL');
  await once(second, 'exit');
  web.routes['/b'] = 'b';
  await ok('crawl', HOME, ...flags);
  expect(holder.exitCode).toBeNull();
});

test("a crawl that is handed over uses its own process's proxy", async () => {
  const { ok } = await busy();
  const proxy = http.createServer((request, response) => response.end(request.url.endsWith('.txt') ? '' : 'proxied'));
  vi.stubEnv('http_proxy', `127.0.0.1:${await listen(proxy)}`);
  await ok('crawl', 'http://far.test/', '--delay', '0').finally(() => vi.unstubAllEnvs());
  expect((await ok('cat', 'far.test')).out).toBe('proxied');
});

test('a command that waits for a suspended holder can be stopped, and is then never run', async () => {
  const { holder, start, flags, web, ok } = await busy();
  holder.kill('SIGSTOP');
  const guest = start('crawl', HOME, ...flags);
  const [said] = await once(guest.stderr, 'data');
  expect(String(said)).toContain(`Process ${holder.pid} is writing the database, and does not answer`);
  guest.kill('SIGINT');
  expect((await once(guest, 'exit'))[0]).toBe(130);
  holder.kill('SIGCONT');
  await ok('compact');
  expect(web.hits('/')).toEqual([]);
});
