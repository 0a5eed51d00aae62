import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { day, newHistory, response } from '../testing/histories.ts';

/** An alert to some addresses. Its server answers each user with the code in `codes`, if there is one. */
async function mailed(addresses: string, codes: Record<string, number>) {
  const got = {};
  const userOf = ({ address }) => address.split('@')[0];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    onRcptTo(to, _, done) {
      const responseCode = codes[userOf(to)];
      done(responseCode && Object.assign(new Error('No'), { responseCode }));
    },
    async onData(stream, { envelope }, done) {
      const [, word] = /\+ We (\w+)/.exec((await simpleParser(stream)).text);
      for (const user of envelope.rcptTo.map(userOf)) got[user] = [...(got[user] ?? []), word];
      done();
    },
  });
  await once(server.on('error', () => {}).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const history = await newHistory();
  await history.record(response('/', day(0), 'We never sell.'));
  const { id } = await history.alerts.add({ target: `mailto:${addresses}` });
  const send = () => history.alerts.send({ smtp: `smtp://127.0.0.1:${server.server.address().port}` });
  let days = 0;
  const edit = async (word: string) => {
    await history.record(response('/', day(++days), `We ${word} sell.`), { crawl: 'crawl' });
    await send();
  };
  return { got, send, edit, info: () => history.alerts.get(id) };
}

test('a greylisted recipient gets each message later and in order, and holds up nobody else', async () => {
  const codes = { grey: 450 };
  const { got, send, edit, info } = await mailed('a@site.test,grey@Bücher.test', codes);
  await edit('gladly');
  await edit('sadly');
  expect(got).toEqual({ a: ['gladly', 'sadly'] });
  expect(await info()).toMatchObject({ waiting: 2, sentAt: expect.any(Number) });
  expect((await info()).failure.message).toMatch(/try grey@\S+ again later: 450/);
  codes.grey = 0;
  await send();
  expect(got).toEqual({ a: ['gladly', 'sadly'], grey: ['gladly', 'sadly'] });
  expect([(await info()).waiting, (await info()).failure]).toEqual([0, undefined]);
});

test('a recipient who is refused for good is named, even once the others have the message', async () => {
  const codes = { grey: 450, left: 550 };
  const { got, send, edit, info } = await mailed('a@site.test,grey@site.test,left@site.test', codes);
  await edit('gladly');
  codes.grey = 0;
  await send();
  expect(got).toEqual({ a: ['gladly'], grey: ['gladly'] });
  const failure = { message: expect.stringContaining('refused left@site.test: 550') };
  expect(await info()).toMatchObject({ waiting: 0, sentAt: expect.any(Number), failure });
});
