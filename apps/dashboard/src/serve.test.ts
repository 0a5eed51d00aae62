import fs from 'node:fs';
import path from 'node:path';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from './serve.ts';
import { day, newDirectory, response } from './testing/dashboards.ts';

const LOCAL = { port: 0, host: '127.0.0.1' };

async function started(db: string) {
  const serving = await serve({ db, ...LOCAL });
  onTestFinished(serving.close);
  return serving.url;
}

test('it creates no database, and picks one up when it appears', async () => {
  const directory = path.join(newDirectory(), 'data');
  const url = await started(directory);
  const overview = async () => (await fetch(url)).text();
  expect(await overview()).toContain('Nothing is stored yet');
  expect(fs.existsSync(directory)).toBe(false);
  const db = await open(directory);
  onTestFinished(() => db.close());
  expect(await overview()).toContain('Nothing is stored yet');
  await (await History.open(db)).record(response('/', day(1), 'hello'));
  expect(await overview()).toContain('site.test');
});

test('it says that its database is gone, and then shows the one that takes its place, with nothing of the old', async () => {
  const [directory, other] = [path.join(newDirectory(), 'data'), path.join(newDirectory(), 'other')];
  // The two have the same counts, by which reports are kept.
  for (const [location, name] of [
    [directory, 'deleted'],
    [other, 'restored'],
  ]) {
    const db = await open(location);
    const history = await History.open(db);
    await history.record(response('/', day(1), `<a href="/${name}">${name}</a>`));
    await history.record({ ...response(`/${name}`, day(1), ''), status: 404 });
    await history.updateDerived();
    await db.close();
  }
  const url = await started(directory);
  const get = async (route: string) => (await fetch(url + route)).text();
  const report = () => get('api/site/broken?host=site.test');
  await vi.waitFor(async () => expect(await report()).toContain('/deleted'), { timeout: 30_000 });
  const revision = await get('api/revision');

  fs.rmSync(directory, { recursive: true });
  for (const route of ['', 'api/overview', 'web/2030/http://site.test/']) {
    const gone = await fetch(url + route, { headers: { accept: 'text/html' } });
    expect([gone.status, await gone.text()]).toEqual([503, expect.stringContaining('has been removed')]);
  }

  fs.renameSync(other, directory);
  expect(await report()).not.toContain('/deleted');
  await vi.waitFor(async () => expect(await report()).toContain('/restored'), { timeout: 30_000 });
  expect(await get('api/revision')).not.toBe(revision);
});

test('what stops it from listening is told in one sentence', async () => {
  const db = newDirectory();
  const port = Number(new URL(await started(db)).port);
  await expect(serve({ db, ...LOCAL, port })).rejects.toThrow(`Port ${port} is already in use`);
  await expect(serve({ db, ...LOCAL, host: 'a b' })).rejects.toThrow('"a b" is not a host name');
  await expect(serve({ db, ...LOCAL, host: '0.0.0.0' })).rejects.toThrow('needs a token');
  fs.writeFileSync(path.join(db, 'notes.txt'), '');
  await expect(serve({ db, ...LOCAL })).rejects.toMatchObject({ code: 'NOT_A_DATABASE' });
});
