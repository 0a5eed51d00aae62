// The threads run the built dashboard.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import fs from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createApp } from '../app.ts';
import { limits } from '../limits.ts';
import { Source } from '../shell/source.ts';
import { day, HOME, newDashboard, newDirectory, response } from '../testing/dashboards.ts';
import { recordExample, SCREENS } from '../testing/example.ts';
import { RequestQueue } from './request-queue.ts';
import { ThreadPool } from './thread-pool.ts';

const large = (text: string, bytes: number = limits.smallBodyBytes) => `<p>${text}</p><!--${'x'.repeat(bytes)}-->`;

/** The threads that start from now on, and the URLs that any has been asked for. */
function watchThreads() {
  const workers: Worker[] = [];
  const onStart = ({ worker }) => void workers.push(worker);
  subscribe('worker_threads', onStart);
  const posted = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => {
    unsubscribe('worker_threads', onStart);
    posted.mockRestore();
  });
  return { workers, asked: () => posted.mock.calls.flatMap(([message]) => message?.url ?? []) };
}

/** The thread for the first request is given it only once the second has been answered, so that takes another. */
async function whileHeld(first, second) {
  const posted = vi.spyOn(Worker.prototype, 'postMessage').mockImplementationOnce(() => {});
  onTestFinished(() => posted.mockRestore());
  const before = posted.mock.calls.length;
  const held = first();
  await vi.waitFor(() => expect(posted.mock.calls).toHaveLength(before + 1), 30_000);
  const answer = await second();
  posted.mock.contexts[before].postMessage(posted.mock.calls[before][0]);
  return [await held, answer];
}

function withThreads(db: string, token?: string) {
  const source = new Source(db);
  onTestFinished(() => source.close());
  return createApp({ source, db, token });
}

async function stored(text: string): Promise<string> {
  const directory = path.join(newDirectory(), 'data');
  const db = await open(directory);
  await (await History.open(db)).record(response('/', day(1), large(text)));
  await db.close();
  return directory;
}

function newQueue(db: string, idleMs = 60_000) {
  const threads = new ThreadPool(db);
  const queue = new RequestQueue(threads, idleMs);
  onTestFinished(() => queue.close().then(() => threads.close()));
  const ask = async (query = '', signal = new AbortController().signal) => {
    const url = `http://localhost/api/page/text?url=${HOME}${query}`;
    return (await (await queue.answer({ url, method: 'GET', headers: [], revision: '' }, signal)).json()).items;
  };
  return { queue, ask };
}

test('every route that reads a large body is answered by a thread, just as the main thread would answer it', async () => {
  const { app, history, directory } = await newDashboard();
  await recordExample(history);
  for (const page of ['/', '/terms']) await history.record(response(page, day(21), large('<a href="/old">Sell</a>')));
  const [threaded, { asked }] = [withThreads(directory), watchThreads()];
  const screens = SCREENS.filter((url) => /^\/(?:\?|page[/?]|diff|table\/|changes|search)/.test(url));
  const lists = screens.filter((url) => /^\/(?:page(?:\/(?:blame|\w*links|visits))?|table\/\w+s|search)\?/.test(url));
  const urls = [
    // JSON comes first, since it waits for the blame that the screen then shows.
    ...screens.map((url) => `/api${url.replace('/?', '/overview?')}`),
    ...screens,
    ...lists.map((url) => url.replace('?', '.csv?')),
    ...['', 'if_', 'id_'].map((mode) => `/web/2030${mode}/${HOME}`),
    '/overview.csv',
    '/changes.atom',
    '/search.csv?q=!!',
    `/api/page/text?url=${HOME}&cursor=x`,
  ];
  const headers = { accept: 'text/html', 'x-forwarded-host': 'archive.test' };
  const whole = async (answer: Response) => [answer.status, [...answer.headers], await answer.text()];
  for (const url of urls) {
    const before = asked().length;
    const [got, wanted] = [await threaded.request(url, { headers }), await app.request(url, { headers })];
    expect(await whole(got), url).toEqual(await whole(wanted));
    expect(asked().length, url).toBeGreaterThan(before);
  }
});

test('a small page needs no thread, and nor does a feed that is up to date or a request without the token', async () => {
  const { history, directory } = await newDashboard();
  await history.record(response('/small', day(1), 'Small'));
  await history.record(response('/', day(1), large('Large')));
  await history.updateDerived();
  const [app, { asked }] = [withThreads(directory, 'secret'), watchThreads()];
  expect(await (await app.request(`/page/text?url=${HOME}small&token=secret`)).text()).toContain('Small');
  expect((await app.request(`/page/text?url=${HOME}`)).status).toBe(401);
  expect(await (await app.request('/changes?token=secret')).text()).toContain('First crawl');
  expect(asked()).toEqual([]);
  expect(await (await app.request(`/page/text?url=${HOME}&token=secret`)).text()).toContain('Large');
});

test('a long download is whole for each client, and leaves no file', async () => {
  const { history, directory } = await newDashboard();
  const body = large('Long', 2 * limits.heldResponseBytes);
  await history.record(response('/', day(1), body));
  const [app, temporary] = [withThreads(directory), newDirectory()];
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const folder of [temporary, path.join(temporary, 'missing')]) {
    vi.stubEnv('TMPDIR', folder);
    const answers = await Promise.all([1, 2, 3].map(() => app.request(`/web/2030id_/${HOME}`)));
    expect(fs.readdirSync(temporary)).toEqual([]);
    await answers.pop().body.cancel();
    for (const answer of answers) expect((await answer.text()) === body).toBe(true);
  }
  const head = await app.request(`/web/2030id_/${HOME}`, { method: 'HEAD' });
  expect([head.headers.get('content-length'), await head.text()]).toEqual([String(body.length), '']);
});

test('a thread follows a restored directory, and its pages have the revision that they will compare with', async () => {
  const [db, other] = [await stored('Deleted'), await stored('Restored')];
  const app = withThreads(db);
  const get = async (url: string) => (await app.request(url)).text();
  expect(await get(`/page/text?url=${HOME}`)).toContain('Deleted');
  fs.rmSync(db, { recursive: true });
  await vi.waitFor(async () => expect(await get('/changes')).toContain('has been removed'));
  fs.renameSync(other, db);
  expect(await get(`/page/text?url=${HOME}`)).toContain('Restored');
  // The list's thread starts only now, so it has seen no replacement.
  const [, list] = await whileHeld(
    () => get(`/page/text?url=${HOME}`),
    () => get('/search'),
  );
  expect(list).toContain(`data-revision="${JSON.parse(await get('/api/revision')).revision}"`);
});

test('identical requests share one answer, and one whose client has gone is dropped', async () => {
  const [{ ask }, { asked }] = [newQueue(await stored('Text')), watchThreads()];
  const gone = ask('&at=2031', AbortSignal.abort()).catch(({ code }) => code);
  expect(await Promise.all([gone, ask(), ask(), ask('&at=2030')])).toEqual(['CLOSED', ['Text'], ['Text'], ['Text']]);
  expect(asked()).toHaveLength(2);
});

test('lists and large pages share a thread, until a list would have to wait for a page', async () => {
  const [app, { workers }] = [withThreads(await stored('Text')), watchThreads()];
  const [page, list] = [`/page/text?url=${HOME}`, '/search'];
  for (const url of [page, list, page]) expect((await app.request(url)).status).toBe(200);
  expect(workers).toHaveLength(1);

  const answers = await whileHeld(
    () => app.request(page),
    () => app.request(list),
  );
  expect([answers.map(({ status }) => status), workers.length]).toEqual([[200, 200], 2]);
});

test('a thread that is working out a blame is kept for it', async () => {
  const { history, directory } = await newDashboard();
  const paragraphs = (version) =>
    Array.from({ length: 20_000 }, (_, n) => `<p>Words ${n} ${n % 99 ? '' : version}`).join('');
  for (let version = 1; version <= 20; version++)
    await history.record(response('/', day(version), paragraphs(version)));
  const [app, { workers }] = [withThreads(directory), watchThreads()];
  expect(await (await app.request(`/page/blame?url=${HOME}`)).text()).toContain('The age of each paragraph');
  await app.request('/search');
  expect(workers).toHaveLength(2);
  await app.request(`/api/page/blame?url=${HOME}`);
  expect(vi.mocked(Worker.prototype.postMessage).mock.contexts.at(-1)).toBe(workers[0]);
});

test('a thread that crashes fails its request, and another answers the next', async () => {
  const [{ queue, ask }, { workers }] = [newQueue(await stored('Text')), watchThreads()];
  const unreadable = { url: `http://localhost/`, method: 'no method', headers: [], revision: '' };
  await expect(queue.answer(unreadable, new AbortController().signal)).rejects.toThrow('no method');
  expect([await ask(), workers.length]).toEqual([['Text'], 2]);
});

test('an idle thread ends, and the next request starts another', async () => {
  const [{ ask }, { workers }] = [newQueue(await stored('Text'), 1), watchThreads()];
  await ask();
  await vi.waitFor(() => expect(workers.map(({ threadId }) => threadId)).toEqual([-1]), { timeout: 30_000 });
  expect([await ask(), workers.length]).toEqual([['Text'], 2]);
});

test('requests past the limit are refused, and closing fails those that wait', async () => {
  const { queue, ask } = newQueue(await stored('Text'));
  const waiting = Array.from({ length: limits.waitingRequests }, (_, n) => ask(`&at=${n}d`).catch(({ code }) => code));
  await expect(ask()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  await queue.close();
  expect(new Set(await Promise.all(waiting))).toEqual(new Set(['CLOSED']));
});
