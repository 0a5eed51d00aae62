import { expect, test } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

test('a site whose name cannot be read is asked for again, and findings say what was not crawled', async () => {
  const { app, history, json } = await newDashboard();
  await history.record(response('/', day(1), '<a href="/uncrawled">More</a>'));
  const answer = await app.request('/site?host=a+b', { headers: { accept: 'text/html' } });
  const html = await answer.text();
  expect([answer.status, html]).toEqual([400, expect.stringMatching(/<input[^>]*value="a b"/)]);
  expect(html).toContain('is not an http or https URL');
  expect(html).not.toContain('Bad parameter');
  await json('/api/site/titles?host=site.test');
  expect(await (await app.request('/site/titles?host=site.test')).text()).toContain(
    '1 URL on this site was not checked',
  );
});
