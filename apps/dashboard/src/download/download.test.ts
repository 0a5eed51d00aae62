import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

async function download(query: string, ...captures) {
  const { app, history } = await newDashboard();
  for (const capture of captures) await history.record(capture);
  await history.updateDerived();
  const answer = await app.request(`/diff/download?url=${HOME}${query}`);
  return { answer, file: await answer.text() };
}

const versions = (...bodies: string[]) => bodies.map((body, n) => response('/', day(n + 1), body));

test('the file names the URL, both times and both digests, and marks the words', async () => {
  const bodies = ['<p>We never sell your data</p>', '<p>We may sell your data</p>'];
  const { answer, file } = await download('&at=2024-01-02', ...versions(...bodies, '<p>Later</p>'));
  expect(answer.headers.get('content-disposition')).toBe('attachment; filename="diff-site.test-20240102120000.html"');
  const digests = bodies.map((body) => `sha256:${createHash('sha256').update(body).digest('hex')}`);
  for (const text of [HOME, '2024-01-01T12:00:00.000Z', '2024-01-02T12:00:00.000Z', '<del>never</del>', ...digests])
    expect(file).toContain(text);
});

test('crawled text stays text, and the file refers to nothing outside it', async () => {
  const nasty = '&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=//x.test&gt;';
  const { file } = await download(
    '&mode=source',
    ...versions('<p>a</p>', `<title>${nasty}</title><p>${nasty}<a href=/b>${nasty}</a><script>b</script>`),
  );
  expect(file).toContain(`${HOME}b`);
  expect(file).not.toMatch(/<(?:script|img|link|iframe|a)\b|url\(/);
});

test('a diff of many screenfuls is whole', async () => {
  const long = Array.from({ length: 4000 }, (_, n) => `<p>Clause ${n}.</p>`).join('');
  expect((await download('', ...versions('<p>Nothing</p>', long))).file).toContain('Clause 3999.');
});

test('a replaced image is in the file, before and after', async () => {
  const image = (n, body) => response('/map.png', day(n), body, 200, { 'content-type': 'image/png' });
  const page = '<main><p>Our routes</p><img src=/map.png></main>';
  const { file } = await download(
    '&to=2024-01-03T12:00:00.000Z',
    ...versions(page, page, page),
    image(1, 'old'),
    image(2, 'old'),
    image(3, 'new'),
  );
  for (const body of ['old', 'new']) expect(file).toContain(`src="data:image/png;base64,${btoa(body)}"`);
});

test('a change of metadata alone is in the file', async () => {
  const { file } = await download(
    '',
    ...versions('<p>Shop</p>', '<link rel=canonical href=//staging.test/><p>Shop</p>'),
  );
  expect(file).toMatch(/<h2>Canonical.*<ins>http:\/\/staging.test\//);
});

test('two URLs download as one file too', async () => {
  const { history, html } = await newDashboard();
  await history.record(response('/', day(1), '<p>The fee is 3</p>'));
  await history.record(response('http://staging.test/', day(2), '<p>The fee is 5</p>'));
  const file = await html('/compare/page/download?first=site.test&second=staging.test');
  expect(file).toMatch(/site.test\/<\/td><td>http:\/\/staging.test.*sha256:.*<del>3<\/del>/);
});
