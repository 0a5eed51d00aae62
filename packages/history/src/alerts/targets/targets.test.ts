import { once } from 'node:events';
import { createServer } from 'node:net';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { discord } from './discord.ts';
import { sendMail } from './mail.ts';
import { ntfy } from './ntfy.ts';
import { slack } from './slack.ts';
import { teams } from './teams.ts';

const MARKUP = '<!channel> @everyone [a](https://evil.test) **b** <img src=x> {{DATE(2020-01-01T00:00:00Z)}}';

function addressed(pages = 1, added = 'gladly', title = 'Terms', dashboard = 'https://watch.test/') {
  const passage = [
    { kind: 'same', text: 'We ' },
    { kind: 'removed', text: 'never' },
    { kind: 'added', text: added },
    { kind: 'same', text: ' sell.' },
  ];
  const items = Array.from({ length: pages }, (_, n) => ({
    ...{ url: `https://site.test/it's(${n})`, time: 1.7e15, kind: 'changed', weight: 'major', reason: '', title },
    ...{ part: 'text', passages: Array(pages > 1 ? 4 : 1).fill(passage), more: 0 },
  }));
  const message = { id: 'one', since: 1.7e15, counts: { changed: pages }, items, omitted: 0 };
  return { message, description: 'major changes', isDigest: false, dashboard: dashboard || undefined };
}

const hostile = addressed(1, MARKUP, `${MARKUP}\r\nBcc: x@evil.test`);

test.each([
  ['Slack', slack, (body) => Buffer.byteLength(body) < 13_000 && JSON.parse(body).blocks.length <= 50],
  ['Discord', discord, (body) => JSON.parse(body).embeds[0].description.length <= 4096],
  ['Teams', teams, (body) => body.length * 2 < 28_000],
  ['ntfy', ntfy, (body) => Buffer.byteLength(body) < 4096],
])('a message for %s has the page, the words and the diff, and counts what does not fit', (_, write, fits) => {
  for (const part of ['Terms', 'never', 'gladly', 'https://watch.test/diff?url=https%3A%2F%2Fsite.test'])
    expect(write(addressed()).body).toContain(part);
  expect(write(addressed(1, 'gladly', 'Terms', '')).body).toContain('webtable diff');
  for (const long of ['語'.repeat(240), '*'.repeat(240)]) {
    const { body } = write(addressed(100, long, long));
    expect(fits(body)).toBe(true);
    const shown = body.split('See the diff').length - 1;
    expect(shown).toBeGreaterThan(0);
    expect(body).toMatch(new RegExp(`this message\\\\*: ${100 - shown} changes`));
  }
});

test('crawled text is only ever a text element in Slack', () => {
  const { text, blocks } = JSON.parse(slack(hostile).body);
  expect(text).not.toMatch(/[<>\r\n]/);
  const elements = blocks.flatMap((block) => block.elements[0].elements);
  expect(elements).toContainEqual({ type: 'text', text: MARKUP, style: { bold: true } });
  expect(elements.flatMap(({ url }) => (url ? new URL(url).host : []))).toEqual(['site.test', 'watch.test']);
});

test('crawled text has no mark and no mention in Discord', () => {
  const { content, embeds, allowed_mentions } = JSON.parse(discord(hostile).body);
  expect(allowed_mentions).toEqual({ parse: [] });
  expect(content.replace(/\\./g, '')).not.toMatch(/[<@[*:\n]/);
  expect(embeds[0].description).toContain(
    '~~never~~ **\\<!channel\\> \\@everyone \\[a\\]\\(https\\://evil.test\\) \\*\\*b',
  );
});

test('crawled text is only ever a text run in Teams', () => {
  const { body } = teams(hostile);
  expect(body).not.toMatch(/"TextBlock"|\{\{DATE/);
  expect(JSON.parse(body)).toMatchObject({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: { type: 'AdaptiveCard' } }],
  });
});

test('ntfy gets both sides of an edit, and a title that is safe in a header', () => {
  const { body, headers } = ntfy(addressed(1, 'gladly', 'Größe\r\nActions: view'));
  expect(body).toContain('- We never sell.\n+ We gladly sell.');
  expect(Buffer.from(/^=\?UTF-8\?B\?([\w+/=]+)\?=$/.exec(headers.title)[1], 'base64').toString()).toContain(
    'Größe Actions: view',
  );
});

async function mailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error(`${password} is wrong`)),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), mail: await simpleParser(stream) });
      done();
    },
    ...options,
  });
  await once(server.on('error', () => {}).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { mails, smtp: `smtp://bot%40site.test:p%40ss@127.0.0.1:${server.server.address().port}` };
}

test('mail reaches only its recipients, with crawled text as text in its headers and its HTML', async () => {
  const { mails, smtp } = await mailServer();
  const message = addressed(1, MARKUP, 'Größe =?utf-8?B?QQ==?=\r\nBcc: x@evil.test');
  expect(await sendMail('mailto:a@site.test,b@site.test', message, { smtp })).toBeUndefined();
  const [{ to, mail }] = mails;
  expect([to, mail.from.value[0].address, mail.bcc]).toEqual([
    ['a@site.test', 'b@site.test'],
    'bot@site.test',
    undefined,
  ]);
  expect(mail.subject).toContain('Größe = ?utf-8?B?QQ== ?= Bcc: x@evil.test');
  expect(mail.text).toContain(`+ We ${MARKUP} sell.`);
  expect(mail.html).not.toContain('<img');
  await sendMail('mailto:a@site.test', message, { smtp: `${smtp}?from=watch@site.test` });
  expect(mails[1].mail.from.value[0].address).toBe('watch@site.test');
});

const failing = (responseCode: number) => Object.assign(new Error('No'), { responseCode });

test.each([
  ['passing', { onRcptTo: (_, __, done) => done(failing(451)) }],
  ['target', { onRcptTo: (_, __, done) => done(failing(550)) }],
  ['target', { onAuth: ({ password }, _, done) => done(new Error(`${password} is wrong`)) }],
  ['recipient', { onRcptTo: ({ address }, _, done) => done(address.startsWith('b') ? failing(550) : null) }],
  ['message', { onData: (stream, _, done) => stream.resume().on('end', () => done(failing(554))) }],
])("a mail server's refusal has the cause %s, and no password", async (cause, options) => {
  const refusal = await sendMail('mailto:a@site.test,b@site.test', addressed(), await mailServer(options));
  expect(refusal.cause).toBe(cause);
  expect(refusal.why).not.toMatch(/p@ss|p%40ss/);
});

test('the signal ends an attempt at a mail server that says nothing', async () => {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.resume()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const stopper = new AbortController();
  const smtp = `smtp://127.0.0.1:${server.address().port}`;
  const sending = sendMail('mailto:a@site.test', addressed(), { smtp, signal: stopper.signal });
  await vi.waitFor(() => expect(sockets).toHaveLength(1), 5000);
  stopper.abort(new Error('Stopped'));
  await expect(sending).rejects.toThrow('Stopped');
  await vi.waitFor(() => expect(sockets[0].destroyed).toBe(true), 5000);
});
