import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { codesOf, drawnWeb, executable, processesWith, scripted, test, wrappedBrowser } from '../../testing/browser.ts';
import { scratch } from '../../testing/web.ts';
import { Browser } from './index.ts';

const FINE = scripted("fetch('/data').then(() => say('fine'))");
const onLinux = test.skipIf(!executable || process.platform !== 'linux');

/** A browser that notes its process id each time that it starts. */
function trackedBrowser() {
  const file = path.join(scratch(), 'ids');
  return {
    executable: wrappedBrowser(`echo $$ >> '${file}'`),
    ids: () => fs.readFileSync(file, 'utf8').trim().split('\n').map(Number),
  };
}

async function expectOneLoss(script, code, timeoutMs) {
  const { draw } = await drawnWeb({ '/bad': scripted(script), '/': FINE, '/data': '' });
  const [bad, beside] = await Promise.all([draw('/bad', { timeoutMs }), draw()]);
  expect([bad.html, bad.problems[0].code]).toEqual([undefined, code]);
  for (const { html } of [beside, await draw()]) expect(html).toContain('[fine]');
}

test('a page that spins costs one URL', () => expectOneLoss('for (;;);', 'timeout', 3000));

test('a page that fills the heap costs one URL', () =>
  expectOneLoss('for (const all = []; ; ) all.push(new Array(1e6).fill(0.5))', 'crashed', 50_000));

onLinux('a page that fills buffers costs one URL', () =>
  expectOneLoss(
    'window.all = []; while (all.length < 40) all.push(new Uint8Array(5e7).fill(1)); for (;;);',
    'crashed',
    50_000,
  ),
);

test('a page that is too large costs one URL', () =>
  expectOneLoss("app.title = 'x'.repeat(40e6)", 'too-large', 50_000));

test('dialogs do not hold a page up', async () => {
  const script =
    "onbeforeunload = (event) => event.preventDefault(); alert(1); print(); say(confirm('?') + ' ' + prompt('?'))";
  expect((await (await drawnWeb({ '/': scripted(script) })).draw()).html).toContain('[false null]');
});

test('a page that never stops changing or asking is read as it stands', async () => {
  const { draw } = await drawnWeb({
    '/': scripted("let n = 0; setInterval(() => { say('more'); fetch('/' + n++) }, 50)"),
    '*': '',
  });
  const drawing = await draw('/', { timeoutMs: 8000 });
  expect(drawing.html).toContain('[more]');
  expect(codesOf(drawing)).toContain('unsettled');
});

onLinux('a page that brings the browser down costs one URL, and those beside it are drawn again', async () => {
  const { executable, ids } = trackedBrowser();
  const { draw } = await drawnWeb(
    {
      '/bad': scripted("fetch('/crash')"),
      '/crash': () => void process.kill(ids().at(-1), 'SIGKILL'),
      '/': FINE,
      '/data': '',
    },
    { executable },
  );
  const [first, bad, last] = await Promise.all([draw(), draw('/bad'), draw()]);
  expect([bad.html, bad.problems[0].code]).toEqual([undefined, 'crashed']);
  for (const { html } of [first, last, await draw()]) expect(html).toContain('[fine]');
});

test('a drawing rejects if it is stopped, if its requests cannot be answered, or if the browser is closed', async () => {
  const stop = new AbortController();
  const { draw, browser, routes } = await drawnWeb({ '/': FINE, '/data': () => stop.abort(new Error('stopped')) });
  await expect(draw('/', { signal: stop.signal })).rejects.toThrow('stopped');
  await expect(draw('/', { answer: () => Promise.reject(new Error('lease lost')) })).rejects.toThrow('lease lost');
  routes['/data'] = () => void browser.close();
  await expect(draw()).rejects.toMatchObject({ code: 'CLOSED' });
});

onLinux('a browser that does not start is named, with what it said', async () => {
  await expect(
    Browser.open({ executable: wrappedBrowser('echo "libnss3.so is missing" >&2; exit 1') }),
  ).rejects.toThrow(/did not start: libnss3.so is missing\. Set WEBTABLE_BROWSER/);
  await expect(Browser.open({ executable: path.join(scratch(), 'none') })).rejects.toMatchObject({
    code: 'UNAVAILABLE',
  });
});

onLinux.each(['close', 'kill -9', 'kill -9 with the browser frozen'])(
  'no process or file is left after %s',
  async (ending) => {
    const folder = scratch();
    const tracked = trackedBrowser();
    const program = `
    const { Browser } = await import('${new URL('../../../dist/fetch/browser/index.js', import.meta.url)}');
    const browser = await Browser.open();
    process.stdin.on('end', () => browser.close()).resume();
    const body = Buffer.from('<script>fetch("/spinning"); setTimeout(() => { for (;;); })</script>');
    const answer = async () => console.log('drawing');
    browser.draw({ url: 'http://site.test/', document: { status: 200, headers: [], body }, answer }).catch(() => {});`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
      env: { ...process.env, TMPDIR: folder, WEBTABLE_BROWSER: tracked.executable },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    expect(processesWith(folder).length).toBeGreaterThan(1);
    if (ending.endsWith('frozen')) process.kill(-tracked.ids()[0], 'SIGSTOP');
    if (ending === 'close') child.stdin.end();
    else child.kill('SIGKILL');
    await once(child, 'exit');
    await expect.poll(() => [processesWith(folder), fs.readdirSync(folder)], { timeout: 20_000 }).toEqual([[], []]);
  },
);
