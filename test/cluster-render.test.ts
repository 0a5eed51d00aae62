import { expect, test } from 'vitest';
import { executable, scripted } from '../packages/crawler/src/testing/browser.ts';
import { HOME, links, prose, serveWeb, typed } from '../packages/crawler/src/testing/web.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';
import { terminal } from './command.ts';

test.skipIf(!cluster || !executable)(
  'a cluster keeps drawn pages, and one worker goes by what another has learnt',
  async () => {
    const goods = (n) =>
      `<p>${[1, 2, 3, 4].map((part) => prose(10 * n + part))}</p><b id="price"></b><script src="http://cdn.test/price.js"></script>`;
    const priced = (price) => typed('text/javascript', `price.append('${price} crowns')`);
    const web = await serveWeb({
      '/': scripted(
        `app.innerHTML = location.hash ? 'Twelve a night' : '${links('#/fees', '/goods/1').replace('\n', '')}'`,
      ),
      '/goods/1': goods(1),
      'http://cdn.test/price.js': priced(12),
    });
    const db = newLocation();
    const [first, second] = [terminal({ db }), terminal({ db })];
    const crawl = ['crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`];
    expect(await first.json(...crawl, '--render')).toMatchObject([{ drawn: 3, failed: 0 }]);
    expect(web.hits('http://cdn.test/price.js')).toHaveLength(1);
    expect((await second.ok('cat', `${HOME}#/fees`, '--text')).out).toContain('Twelve a night');

    web.routes['http://cdn.test/price.js'] = priced(20);
    expect(await second.json(...crawl)).toMatchObject([{ drawn: 3, changed: 1 }]);
    expect((await first.ok('diff', `${HOME}goods/1`)).out).toMatch(/^\+.*20 crowns/m);
    expect((await first.ok('table', 'scan', 'webtable.rendering')).out).toContain('kind');
  },
  240_000,
);
