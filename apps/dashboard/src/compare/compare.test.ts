import { expect, test } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

test('a host that redirects to its www is compared as that one, as JSON and CSV', async () => {
  const { app, history, json } = await newDashboard();
  await history.record(response('/', day(1), '', 301, { location: 'https://www.site.test/' }));
  await history.record(response('https://www.site.test/', day(1), '<p>The fee is 3'));
  await history.record(response('http://staging.test/', day(1), '<p>The fee is 3'));
  await history.record(response('http://staging.test/', day(2), '<p>The fee is 5'));
  const query = 'first=site.test&second=staging.test';
  expect(await json(`/api/compare?${query}`)).toMatchObject({
    first: 'www.site.test',
    items: [{ path: '/', verdict: 'differs', parts: ['text'] }],
  });
  expect(await json(`/api/compare?${query}&at=2024-01-01`)).toMatchObject({ counts: { same: 1 }, items: [] });
  expect(await (await app.request(`/compare.csv?${query}`)).text()).toContain(
    '/,differs,text,https://www.site.test/,200',
  );
  expect((await app.request('/api/compare?first=site.test')).status).toBe(400);
});
