import type { History } from '@webtable/history';
import { day, HOME, response } from './dashboards.ts';

/** Markup and a formula, as a title, an anchor text and a paragraph. */
export const TRICK = '=1+1 <img src=x onerror=alert(1)>';
const ESCAPED = TRICK.replace('<', '&lt;');

const terms = (promise: string, extra = '') =>
  `<title>Terms</title><h1>Terms</h1>\n<p>${promise}</p>\n<p>Write to us.</p>\n<a href="/">Home</a>${extra}`;
const home = (links: string) =>
  `<title>${ESCAPED}</title><p>${ESCAPED}</p><a href="javascript:alert(1)">Run</a><a href="/docs/a">${ESCAPED}</a>${links}`;

/** Two sites over the 1st, 10th and 20th of January 2024, in which pages change, move, fail and go. */
export async function recordExample(history: History): Promise<void> {
  const captures = [
    response('/', day(1), home('<a href="/terms">Terms</a><a href="/old">Old</a>')),
    response('/terms', day(1), terms('We never sell your data.')),
    response('/old', day(1), '<title>Old</title><p>Soon gone.'),
    response('/docs/a', day(1), '<title>A</title><a href="/docs/b">B</a><a href="/">Home</a>'),
    response('/docs/b', day(1), '<title>B</title><a href="/">Home</a><a href="http://never.test/">Never</a>'),
    response('/', day(10), home('<a href="/terms">Our terms</a><a href="/old">Old</a><a href="/moved">Moved</a>')),
    response('/terms', day(10), terms('We may sell your data.', '<p>Partners pay us.</p><a href="/docs/b">B</a>')),
    response('/moved', day(10), '', 301, { location: '/again' }),
    response('/again', day(10), '', 302, { location: '/terms' }),
    response('http://other.test/', day(10), `<title>Other</title><a href="${HOME}old">The old page</a>`),
    response('/', day(20), home('<a href="/old">Old</a><a href="/moved">Moved</a>')),
    response('/terms', day(20), terms('We may sell your data.', '<p>Partners pay us well.</p><a href="/docs/b">B</a>')),
    response('/old', day(20), 'Not found', 404),
    response('/docs/b', day(20), 'Busy', 503),
  ];
  for (const capture of captures) await history.record(capture);
  await history.updateDerived();
}

const PAGE_VIEWS = ['', '/text', '/blame', '/source', '/backlinks', '/links', '/visits', '/row'];
const SITE_VIEWS = [
  '',
  '/tree',
  '/statuses',
  '/broken',
  '/redirects',
  '/removed',
  '/indexing',
  '/titles',
  '/orphans',
  '/ranks',
];

/** One URL of the example for each screen that also answers under `/api`. */
export const SCREENS: readonly string[] = [
  '/?',
  '/pages?',
  ...SITE_VIEWS.map((view) => `/site${view}?host=site.test`),
  ...PAGE_VIEWS.map((view) => `/page${view}?url=${HOME}`),
  ...['text', 'source', 'links', 'rendered'].map((mode) => `/diff?url=${HOME}terms&from=2024-01-01&mode=${mode}`),
  `/diff?url=${HOME}terms&from=2024-01-01&layout=split`,
  `/site/broken/pages?host=site.test&url=${HOME}old`,
  '/compare?first=site.test&second=other.test',
  `/compare/page?first=${HOME}&second=http://other.test/`,
  '/table?',
  '/table/rows?table=webtable',
  '/table/row?table=webtable&key=test.site:http/terms',
  '/table/cells?table=webtable&key=test.site:http/terms&family=anchor',
  '/changes?',
  '/search?q=sell',
];
