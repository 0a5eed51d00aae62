import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { HOME, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { jsonLines, terminal } from './command.ts';

afterEach(() => void vi.unstubAllEnvs());

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

async function watched() {
  const [user, web] = [terminal(), await serveWeb({ '/': '<title>Terms</title><p>We never sell.' })];
  const crawl = ['crawl', HOME, '--scope', 'page', '--connect-to', `::127.0.0.1:${web.port}`];
  await user.ok(...crawl);
  web.routes['/'] = '<title>Terms</title><p>We gladly sell.';
  return { ...user, web, crawl };
}

async function mailServer() {
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ username }, _, done) => done(null, { user: username }),
    onData: (stream, _, done) => simpleParser(stream).then((mail) => done(null, `Number ${mails.push(mail)}`)),
  });
  await once(server.on('error', () => {}).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { mails, smtp: `smtp://bot:hunter2@127.0.0.1:${server.server.address().port}` };
}

test('mail that a crawl has no server for is shown as failing, and sent by a serve that has one', async () => {
  const [{ ok, run, start, crawl }, { mails, smtp }] = [await watched(), await mailServer()];
  const add = ['alerts', 'add', 'mailto:me@site.test'];
  expect(await run(...add)).toMatchObject({ code: 2, err: expect.stringContaining('WEBTABLE_SMTP') });
  vi.stubEnv('WEBTABLE_SMTP', smtp);
  await ok(...add);
  await ok('alerts', 'test');
  vi.stubEnv('WEBTABLE_SMTP', undefined);
  expect((await ok(...crawl)).err).toContain('WEBTABLE_SMTP');
  expect((await ok('alerts', 'list')).out).toMatch(/FAILING.*WEBTABLE_SMTP.*1 message/);

  vi.stubEnv('WEBTABLE_SMTP', smtp);
  const { url } = await jsonLines(start('serve', '--port', '0', '--json'))();
  await until(() => expect(mails).toHaveLength(2));
  expect(mails.map(({ subject }) => subject)).toEqual(['A test from Webtable', 'Changed: Terms (site.test/)']);
  const [link] = new RegExp(`${url}diff\\S+`).exec(mails[1].text);
  expect(await (await fetch(link)).text()).toContain('gladly');
});

test("a crawl that is handed to another process is mailed by its own process's server", async () => {
  const [{ ok, start, web, crawl }, { mails, smtp }] = [await watched(), await mailServer()];
  web.routes['http://slow.test/'] = () => undefined;
  start('crawl', 'http://slow.test/', ...crawl.slice(2));
  await until(() => expect(web.hits('http://slow.test/')).not.toEqual([]));
  vi.stubEnv('WEBTABLE_SMTP', smtp);
  await ok('alerts', 'add', 'mailto:me@site.test', '--under', 'site.test');
  await ok(...crawl);
  expect(mails).toMatchObject([{ text: expect.stringContaining('+ We gladly sell.') }]);
});

test('a message outlives kill -9 with the same id, and no command shows a secret', async () => {
  const { ok, json, start, web, crawl } = await watched();
  const [ids, target] = [[], `http://ada:hunter2@127.0.0.1:${web.port}/hunter2`];
  web.routes[`http://127.0.0.1:${web.port}/hunter2`] = async (request) =>
    ids.push(JSON.parse(Buffer.concat(await request.toArray()).toString()).id) > 1 ? 'ok' : undefined;
  const [{ id }] = await json('alerts', 'add', target);
  const killed = start(...crawl);
  await until(() => expect(ids).toHaveLength(1));
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  await ok(...crawl);
  await ok(...crawl, '--webhook', target);
  expect(ids).toEqual([ids[0], ids[0]]);

  for (const command of ['alerts list', 'table scan webtable.alerts', 'table scan webtable.sites'])
    expect((await ok(...command.split(' '))).out).toMatch(/^(?!.*hunter2).*127\.0\.0\.1/s);
  await ok('alerts', 'remove', id);
  expect(await json('alerts', 'list')).toMatchObject([{ as: 'webhook' }]);
});

test.each([
  [['https://hooks.site.test/T0/hunter2']],
  [['hooks.site.test/hunter2']],
  [['list', 'https://:hunter2@hooks.site.test/topic']],
  [['add', 'me@site.test', '--as', 'https://hooks.site.test?key=hunter2']],
  [['add', 'me@site.test', '--url=https://hooks.site.test/hunter2']],
])('the usage error of alerts %j does not repeat the secret', async (words) => {
  const { code, err } = await terminal().run('alerts', ...words);
  expect(code).toBe(2);
  expect(err).not.toContain('hunter2');
});
