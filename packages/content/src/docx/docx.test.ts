import { expect, test } from 'vitest';
import { analyse } from '../analysis/analyse.ts';
import { zipOf } from '../testing/zips.ts';
import { limits } from './limits.ts';

const read = (body, type = 'application/octet-stream') => analyse({ url: 'http://site.test/a.docx', type, body });
const run = (text, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (...parts) => `<w:p>${parts.join('')}</w:p>`;
const cell = (text, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${p(run(text))}</w:tc>`;
const docx = (body, more = {}) =>
  zipOf({ 'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`, ...more });

test.each([
  [p(run('Fe'), run('es &amp;'), '<w:r><w:tab/><w:t>tax</w:t><w:br/></w:r>', run('due')), ['Fees & tax', 'due']],
  [
    p(run('We '), '<w:del><w:r><w:delText>never </w:delText></w:r></w:del>', `<w:ins>${run('sell')}</w:ins>`),
    ['We sell'],
  ],
  [p(`<w:moveFrom>${run('a')}</w:moveFrom>`, run('b'), `<w:moveTo>${run('a')}</w:moveTo>`), ['ba']],
  [p('<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>', run('one ')) + p(run('line')), ['one line']],
  [
    p(run('no', '<w:vanish/>'), run('yes', '<w:vanish w:val="0"/>'), '<w:r><w:instrText>PAGE</w:instrText></w:r>'),
    ['yes'],
  ],
  [p(`<mc:Choice>${run('box')}</mc:Choice><mc:Fallback>${run('box')}</mc:Fallback>`), ['box']],
  [
    `<w:tbl><w:tr>${cell('a')}${cell('')}${cell('c')}</w:tr><w:tr><w:trPr><w:del/></w:trPr>${cell('gone')}</w:tr>
     <w:tr>${cell('d', '<w:gridSpan w:val="2"/>')}${cell('f')}</w:tr></w:tbl>`,
    ['a | | c', 'd | | f'],
  ],
])('%s reads as %j', async (body, lines) => expect((await read(docx(body))).lines).toEqual(lines));

test('headers, notes and footers are read once each, around the body', async () => {
  const part = (text) => `<w:part>${p(run(text))}</w:part>`;
  const more = {
    'word/footer1.xml': part('foot'),
    'word/footer2.xml': part('foot'),
    'word/footnotes.xml': part('note'),
    'word/header1.xml': part('head'),
    'docProps/core.xml': '<cp:core><dc:title>Terms</dc:title></cp:core>',
  };
  expect(await read(docx(p(run('body')), more))).toMatchObject({
    kind: 'document',
    title: 'Terms',
    lines: ['head', 'body', 'note', 'foot'],
  });
});

test.each([
  ['docProps/core.xml', '<core><modified>#</modified></core>', false],
  ['word/settings.xml', '<w:rsid w:val="#"/>', false],
  ['word/media/image1.png', '#', true],
  ['word/_rels/document.xml.rels', '<all><one Type="x/hyperlink" Target="http://site.test/#"/></all>', true],
])('whether a difference in %s, as in %s, is a change is %s', async (name, text, expected) => {
  const [before, after] = await Promise.all(
    ['1', '2'].map((n) => read(docx(p(run('a')), { [name]: text.replace('#', n) }))),
  );
  expect(before.fingerprint !== after.fingerprint).toBe(expected);
});

test.each([
  ['inflates past the limit', (text) => docx(p(run(text)) + ' '.repeat(limits.xmlBytes))],
  ['inflates to more than it states', (text) => zipOf({ 'word/document.xml': p(run(text.repeat(1e6))) }, 100)],
  ['is cut short', (text) => docx(p(run(text))).subarray(0, -30)],
  ['is nested without end', (text) => docx('<w:p>'.repeat(1e5) + run(text))],
  ['is another kind of ZIP', (text) => zipOf({ 'a.txt': text })],
])('a file that %s has no text, and changes by its bytes', async (_, make) => {
  const [before, after] = [await read(make('a')), await read(make('b'))];
  expect([before.lines, before.fingerprint === after.fingerprint]).toEqual([[], false]);
});
