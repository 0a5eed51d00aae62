// Archives that pass between Webtable and other tools: from wget into a replay, and from an export into ReplayWeb.page.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { serve } from '@webtable/dashboard';
import { exportWarc, importArchives } from '@webtable/history';
import type { Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { day, HOME, newDashboard, newDirectory, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { newPage, test } from './harness.ts';

const run = promisify(execFile);

/** Only its two built files are needed. As a dependency it would bring 140 more packages to every install. */
const REPLAYWEBPAGE = 'replaywebpage@2.4.6';

const SITE: Record<string, [type: string, body: string]> = {
  '/docs/': [
    'text/html',
    '<!doctype html><title>Tides</title><link rel=stylesheet href=/static/a.css><h1>High water</h1><img src=/static/a.svg><a href=next>Next</a>',
  ],
  '/docs/next': [
    'text/html',
    '<!doctype html><link rel=stylesheet href=../static/a.css><h1>Low water</h1><img src=/static/a.svg>',
  ],
  '/static/a.css': ['text/css', '@import "b.css";'],
  '/static/b.css': ['text/css', 'h1 { color: rgb(1, 2, 3) }'],
  '/static/a.svg': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="9"/>'],
};

async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

async function expectStyled(heading: Locator): Promise<void> {
  const looks = () => heading.evaluate((h1) => [getComputedStyle(h1).color, document.images[0].naturalWidth]);
  await heading.waitFor();
  await expect.poll(looks, { timeout: 30_000 }).toEqual(['rgb(1, 2, 3)', 7]);
}

test('a WARC that wget wrote of a gzipped, chunked site replays with its styles, images and links', async () => {
  const site = await listen(({ url }, answer) => {
    const [type, body] = SITE[url] ?? [];
    if (!body) return answer.writeHead(404).end();
    answer.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip' }).write(gzipSync(body));
    answer.end();
  });
  const cwd = newDirectory();
  const flags = [
    '--no-config',
    '--no-proxy',
    '--recursive',
    '--page-requisites',
    '--compression=gzip',
    '--warc-file=site',
  ];
  await run('wget', [...flags, `${site.url}/docs/`], { cwd });
  site.close();

  const { directory, history } = await newDashboard();
  expect(await importArchives(history, [path.join(cwd, 'site.warc.gz')])).toMatchObject({ damaged: 0, skipped: {} });
  const dashboard = await serve({ db: directory, port: 0, host: '127.0.0.1' });
  onTestFinished(dashboard.close);
  const page = await newPage();
  await page.goto(`${dashboard.url}web/${site.url}/docs/`);
  const frame = page.frameLocator('iframe');
  await expectStyled(frame.getByText('High water'));
  await frame.getByText('Next').click();
  await expectStyled(frame.getByText('Low water'));
});

test('ReplayWeb.page lists the pages of an exported folder, and shows them with their styles and images', async () => {
  const cwd = newDirectory();
  const { history } = await newDashboard();
  // The second day's captures are revisit records.
  for (const n of [1, 2])
    for (const [url, [type, body]] of Object.entries(SITE))
      await history.record(response(url, day(n), body, 200, { 'content-type': type }));
  await exportWarc(history, path.join(cwd, 'docs.wacz'), { under: `${HOME}docs/` });
  const { stdout: tarball } = await run('npm', ['pack', REPLAYWEBPAGE, '--prefer-offline', '--silent'], { cwd });
  await run('tar', ['xzf', tarball.trim(), '--strip-components=1', 'package/ui.js', 'package/sw.js'], { cwd });
  fs.writeFileSync(
    path.join(cwd, 'index.html'),
    '<!doctype html><meta charset="utf-8"><script src="/ui.js"></script><replay-app-main></replay-app-main>',
  );

  const viewer = await listen(({ url, headers }, answer) => {
    const name = path.basename(new URL(url, viewer.url).pathname) || 'index.html';
    if (!fs.existsSync(path.join(cwd, name))) return answer.writeHead(404).end();
    const bytes = fs.readFileSync(path.join(cwd, name));
    const [, start, end] = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? '') ?? [];
    const part = start ? bytes.subarray(Number(start), end ? Number(end) + 1 : undefined) : bytes;
    answer.writeHead(start ? 206 : 200, {
      'content-type': { '.js': 'text/javascript', '.html': 'text/html' }[path.extname(name)] ?? 'application/wacz',
      'content-length': part.length,
      'accept-ranges': 'bytes',
      ...(start && { 'content-range': `bytes ${start}-${Number(start) + part.length - 1}/${bytes.length}` }),
    });
    answer.end(part);
  });
  // Every request goes to the viewer's own server, whatever host it names.
  const page = await newPage({ proxy: { server: viewer.url } });
  const source = `${viewer.url}/?source=${encodeURIComponent(`${viewer.url}/docs.wacz`)}`;
  await page.goto(`${source}#view=pages`);
  await page.getByRole('link', { name: 'Tides' }).click({ timeout: 90_000 });
  const frame = page.frameLocator('iframe');
  await expectStyled(frame.getByText('High water'));
  await page.goto(`${source}#view=replay&url=${encodeURIComponent(`${HOME}docs/next`)}&ts=20240102120000`);
  await expectStyled(frame.getByText('Low water'));
}, 180_000);
