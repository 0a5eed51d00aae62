// Drawing pages as a user of the command meets it.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { executable, processesWith, scripted } from '../packages/crawler/src/testing/browser.ts';
import { HOME, scratch, serveWeb } from '../packages/crawler/src/testing/web.ts';
import { jsonLines, terminal } from './command.ts';

vi.setConfig({ testTimeout: 180_000 });

function setEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

async function site(routes) {
  const web = await serveWeb(routes);
  return { web, crawl: ['crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`] };
}

test('without a browser, --render fails before a database is made, and a plain crawl names the flag', async () => {
  setEnv('WEBTABLE_BROWSER', '/no/browser');
  const { crawl } = await site({ '/': scripted("say('drawn')") });
  const { run, ok, db } = terminal();
  expect(await run(...crawl, '--render')).toMatchObject({ code: 1, err: expect.stringContaining('Chromium') });
  expect(await run(...crawl, '--wait-for', 'p[')).toMatchObject({ code: 2, err: expect.stringContaining('p[') });
  setEnv('WEBTABLE_BROWSER', process.execPath);
  expect(await run(...crawl, '--render')).toMatchObject({ code: 1, err: expect.stringContaining('did not start') });
  expect(fs.existsSync(db)).toBe(false);
  expect((await ok(...crawl)).err).toMatch(/site\.test\/ looks empty.*--render/);
});

test.skipIf(!executable)('a crawl that is handed over takes its browser along, and its flags stay', async () => {
  const { web, crawl } = await site({ '/': scripted("say('drawn')"), 'http://slow.test/': () => {} });
  const { start, ok, json, run } = terminal();
  setEnv('WEBTABLE_BROWSER', '/no/browser');
  start(...crawl.with(1, 'http://slow.test/'), '--timeout', '600');
  await vi.waitFor(() => expect(web.hits('http://slow.test/')).toHaveLength(1), 60_000);
  setEnv('WEBTABLE_BROWSER', executable);
  expect(await json(...crawl, '--render-all', '--wait-for', '#app')).toMatchObject([{ drawn: 1 }]);
  expect((await ok('sites')).out).toContain('render=all wait-for=#app');

  setEnv('WEBTABLE_BROWSER', '/no/browser');
  expect(await run(...crawl)).toMatchObject({ code: 1, err: expect.stringContaining('Chromium') });
  expect(await json(...crawl, '--no-render')).toMatchObject([{ changed: 0 }]);
  expect((await ok('sites')).out).not.toMatch(/render|wait-for/);
});

test.skipIf(!executable || process.platform !== 'linux').each(['SIGINT', 'SIGKILL'])(
  '%s in the middle of a drawing leaves no browser and no profile',
  async (signal) => {
    const { web, crawl } = await site({ '/': scripted("fetch('/slow')"), '/slow': () => {} });
    const { start } = terminal();
    const folder = scratch();
    setEnv('TMPDIR', folder);
    const child = start(...crawl, '--render');
    await vi.waitFor(() => expect(web.hits('/slow')).toHaveLength(1), 60_000);
    const profile = path.join(folder, 'webtable-');
    expect(processesWith(profile)).not.toEqual([]);
    child.kill(signal);
    await once(child, 'exit');
    const left = () => [
      ...processesWith(profile),
      ...fs.readdirSync(folder).filter((name) => /^webtable-\w{10}$/.test(name)),
    ];
    await vi.waitFor(() => expect(left()).toEqual([]), 30_000);
  },
);

test.for([
  ['with', executable, true],
  ['without', '/no/browser', false],
])('the demo works %s a browser', async ([, browser, isDrawn], { skip }) => {
  skip(!browser);
  setEnv('WEBTABLE_BROWSER', browser);
  const { url } = await jsonLines(terminal().start('demo', '--port', '0', '--json'))();
  const hits = await (await fetch(`${url}api/search?q=showers`)).text();
  expect(hits.includes('gullwick-moorings.test/#/fees')).toBe(isDrawn);
});
