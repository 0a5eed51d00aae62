import dgram from 'node:dgram';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { limits } from '../limits.ts';
import { setProxyVariables } from '../testing/proxies.ts';
import { HOME, links, world } from '../testing/web.ts';
import { faultOf } from './faults.ts';

const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];
const systemError = (code: string): Error => Object.assign(new Error(`connect ${code}`), { code });

/** Stands in for the machine's name server, and answers every question with one code. */
async function useNameServer(code: number): Promise<void> {
  const server = dgram.createSocket('udp4').on('message', (question, { port, address }) => {
    question.writeUInt16BE(0x8180 | code, 2);
    server.send(question, port, address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const usual = dns.getServers();
  dns.setServers([`127.0.0.1:${server.address().port}`]);
  onTestFinished(() => {
    dns.setServers(usual);
    server.close();
  });
}

async function recrawlWith(code: string) {
  const web = await world({ '/': links('a'), '*': 'leaf' });
  await web.crawl();
  setProxyVariables({});
  const network = { resolve: () => Promise.reject(systemError(code)) };
  const summary = await web.crawl({ connectTo: [], delayMs: 0 }, { network });
  return { ...web, summary, visits: await web.history.pages.visits(`${HOME}a`).toArray() };
}

test.each([
  ['EAI_AGAIN', /no answer from its name server/],
  ['ENOTFOUND', /no answer from its name server/],
  ['ENETUNREACH', /no route to site.test/],
  ['EMFILE', /ulimit -n/],
])("%s on a machine with no network is told, and is not recorded as the site's fault", async (code, why) => {
  await useNameServer(SERVER_FAILURE);
  const { summary, visits, events } = await recrawlWith(code);
  const message = expect.stringMatching(why);
  expect(summary).toMatchObject({ failed: 0, postponed: 2, deadHosts: [], seedErrors: [{ url: HOME, message }] });
  expect(events.filter(({ type }) => type === 'warning')).toMatchObject([{ message }]);
  expect(visits).toMatchObject([{ status: 200 }]);
});

test.each(['EAI_AGAIN', 'ENOTFOUND'])("%s is the site's fault while the name server answers", async (code) => {
  await useNameServer(NO_SUCH_NAME);
  const { summary, visits } = await recrawlWith(code);
  expect([summary.failed, summary.postponed, visits[0].error]).toEqual([2, undefined, 'dns']);
});

test('when the network goes in the middle of a crawl, the rest of a host is postponed without a try', async () => {
  const paths = Array.from({ length: 100 }, (_, n) => `${n}`);
  const web = await world({ '/': { headers: { connection: 'close' }, body: links(...paths) } });
  let tries = 0;
  const resolve = async () => {
    if (web.hits('/').length === 0) return ['127.0.0.1'];
    tries++;
    throw systemError('ENETDOWN');
  };
  web.routes['/robots.txt'] = { status: 404, headers: { connection: 'close' } };
  const summary = await web.crawl({ connectTo: [`::far.test:${web.port}`], delayMs: 0 }, { network: { resolve } });
  expect(summary).toMatchObject({ new: 1, failed: 0, postponed: paths.length, deadHosts: [] });
  expect(tries).toBeLessThan(6 * limits.deadHostFailures);
});

test.each([
  [new AggregateError([systemError('ENETUNREACH'), systemError('ECONNREFUSED')]), 'refused'],
  [new AggregateError([systemError('EADDRNOTAVAIL'), systemError('ENETUNREACH')]), 'local-fault'],
  [new TypeError('Agent is not a constructor'), 'local-fault'],
  [systemError('ENOBUFS'), 'local-fault'],
  [systemError('ECONNRESET'), 'connection'],
])('%s counts as %s', (error, code) => expect(faultOf(error, 'site.test', false).code).toBe(code));

test('a site whose every URL was postponed has not been crawled, as far as its schedule goes', async () => {
  const web = await world({ '*': 'leaf' });
  const network = { resolve: () => Promise.reject(systemError('ENETDOWN')), env: {} };
  const connectTo = [`fine.test::127.0.0.1:${web.port}`];
  await web.crawl({ connectTo, delayMs: 0 }, { seeds: [HOME, 'http://fine.test/'], network });
  const crawledAt = async (seed) => (await web.history.sites.get(seed)).settings.crawledAt;
  expect([await crawledAt(HOME), await crawledAt('http://fine.test/')]).toEqual([undefined, expect.any(Number)]);
});
