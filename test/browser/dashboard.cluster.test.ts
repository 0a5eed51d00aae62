import { serve } from '@webtable/dashboard';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { describe, expect, onTestFinished } from 'vitest';
import { day, HOME, response } from '../../apps/dashboard/src/testing/dashboards.ts';
import { recordExample, SCREENS } from '../../apps/dashboard/src/testing/example.ts';
import { cluster, newLocation } from '../../packages/mongodb/src/testing/cluster.ts';
import { newPage, test } from './harness.ts';

describe.skipIf(!cluster)('on MongoDB', () => {
  test('every screen opens, follows the as-of time, and is brought up to date', async () => {
    const location = newLocation();
    const db = await open(location);
    onTestFinished(() => db.close());
    const history = await History.open(db);
    await recordExample(history);
    await history.record(response('http://other.test:8080/', day(20), 'Busy', 503));
    const server = await serve({ db: location, port: 0, host: '127.0.0.1' });
    onTestFinished(server.close);
    const page = await newPage({ baseURL: server.url });
    for (const screen of [...SCREENS, '/crawls', '/alerts'])
      expect((await page.goto(screen)).status(), screen).toBe(200);

    await page.goto('/');
    expect(await page.locator('.site-name').allTextContents()).toEqual(['site.test', 'other.test', 'other.test:8080']);
    await page.goto('/pages?under=other.test');
    expect(await page.locator('td .badge').allTextContents()).toEqual(['200', '503']);
    await page.goto(`/page/backlinks?url=${HOME}old&from=other.test&show=present`);
    expect(await page.locator('td q').allTextContents()).toEqual(['The old page']);

    await page.goto(`/page?url=${HOME}terms&at=5 Jan 2024`);
    await page.getByRole('link', { name: 'Replay' }).click();
    await page.frameLocator('iframe').getByText('We never sell your data.').waitFor();

    await page.goto('/changes');
    await history.record(response('/terms', day(25), '<title>Terms</title><p>Gulls own it.'));
    await history.updateDerived();
    await page.locator('ins', { hasText: 'Gulls' }).waitFor();
  }, 240_000);
});
