import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { zipOf } from '../packages/content/src/testing/zips.ts';
import { HOME, prose, redirect, serveWeb, typed } from '../packages/crawler/src/testing/web.ts';
import { terminal } from './command.ts';

/** Crawls a site, and then again with some of its routes replaced. */
async function crawledTwice(before, after) {
  const [web, user] = [await serveWeb(before), terminal()];
  await user.ok('crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`);
  const text = (await user.ok('cat', HOME, '--text')).out;
  Object.assign(web.routes, after);
  await user.ok('crawl');
  return { ...user, text };
}

test('the major passages come first, and the diff can still be applied', async () => {
  const body = Array.from({ length: 12 }, (_, n) => `<p>${prose(n)}</p>`).join('');
  const page = (item, verb) =>
    `<nav><a href=/>Home</a> <a href=/>${item}</a></nav><main><h1>Terms</h1>${body}<p>We ${verb} your data with partners.</p></main>`;
  const { ok, json, text } = await crawledTwice({ '/': page('Blog', 'never share') }, { '/': page('Journal', 'sell') });
  const { out } = await ok('diff', HOME);
  expect(out).toMatch(/^# What made this change major:\n#.*\[-never share-\]\{\+sell\+\}.*\n#.*\n--- /);
  expect(applyPatch(text, out)).toBe((await ok('cat', HOME, '--text')).out);
  expect((await json('diff', HOME)).map(({ weight }) => weight)).toEqual(['minor', 'major']);
});

test.each([
  ['Fee 5', /\+\+\+ http:\/\/site.test\/new\t.*\n@@.*\n-Fee 4\n\+Fee 5\n$/, /whose text is compared/],
  ['Fee 4', /^$/, /redirects to http:\/\/site.test\/new, and the text is the same/],
])('a page that moves to one that says %j is compared with it', async (moved, out, err) => {
  const { ok } = await crawledTwice({ '/': 'Fee 4' }, { '/': redirect('/new'), '/new': moved });
  expect(await ok('diff', HOME)).toMatchObject({ out: expect.stringMatching(out), err: expect.stringMatching(err) });
});

test('a replaced image is listed as a minor change, and named by the diff', async () => {
  const { ok, json } = await crawledTwice(
    { '/': 'Text<img src=logo>', '/logo': typed('image/png', 'old') },
    { '/logo': typed('image/png', 'new') },
  );
  const reason = `the image ${HOME}logo was replaced`;
  expect((await json('changes'))[0]).toMatchObject({ url: HOME, weight: 'minor', reason });
  expect((await ok('diff', HOME)).err).toContain(reason);
});

test('a Word file is searched and compared by its text', async () => {
  const word = (text) =>
    typed('application/zip', zipOf({ 'word/document.xml': `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>` }));
  const { ok, json } = await crawledTwice(
    { '/': '<a href=a.docx>File</a>', '/a.docx': word('Refunds') },
    { '/a.docx': word('Vouchers') },
  );
  expect((await ok('diff', `${HOME}a.docx`)).out).toContain('-Refunds\n+Vouchers\n');
  expect(await json('search', 'vouchers')).toMatchObject([{ url: `${HOME}a.docx` }]);
});
