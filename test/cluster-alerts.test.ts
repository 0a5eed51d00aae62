import { setTimeout as sleep } from 'node:timers/promises';
import { crawl, sendAlerts } from '@webtable/crawler';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test } from 'vitest';
import { serveWeb } from '../packages/crawler/src/testing/web.ts';
import { closedAfterTest } from '../packages/engine/src/testing/databases.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';

test.skipIf(!cluster)(
  'workers make one message of a crawl, and senders that race send each once, in order',
  async () => {
    const [location, seeds] = [newLocation(), Array.from({ length: 6 }, (_, n) => `http://site${n}.test/`)];
    const workers = [];
    for (let n = 0; n < 3; n++) workers.push(await History.open(closedAfterTest(await open(location))));
    const [web, messages] = [await serveWeb({ '*': 'We never sell.' }), []];
    const target = `http://127.0.0.1:${web.port}/hook`;
    const options = { seeds, settings: { connectTo: [`::127.0.0.1:${web.port}`], index: false } };
    web.routes[target] = { status: 404 };
    await workers[0].alerts.add({ target });
    await crawl(workers[0], options);

    web.routes['*'] = () => sleep(300, 'We gladly sell.');
    await Promise.all(workers.map((history) => crawl(history, options)));
    // This crawl is cut off once it has seen its change, which the senders then race to handle.
    const stopper = new AbortController();
    web.routes['*'] = 'We sadly sell.';
    const onEvent = ({ type }) => type === 'visit' && stopper.abort();
    await crawl(workers[1], { ...options, seeds: seeds.slice(0, 1), signal: stopper.signal, onEvent });

    web.routes[target] = async (request) => {
      messages.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
      return sleep(200, 'ok');
    };
    await Promise.all(workers.map((history) => sendAlerts(history)));
    expect(messages.map(({ counts }) => counts)).toEqual([{ changed: 6 }, { changed: 1 }]);
    expect(await workers[2].alerts.due()).toEqual([]);
  },
);
