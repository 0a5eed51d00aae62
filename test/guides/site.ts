// The site that the guides crawl.
import type { IncomingMessage } from 'node:http';
import { type Reply, redirect, typed } from '../../packages/crawler/src/testing/web.ts';

/** By path on example.org, or by whole URL. A function is given the time on the site's clock. */
export type Pages = Record<string, string | Reply | ((now: Date) => string)>;

export const page = (title: string, body: string): string =>
  `<!doctype html><title>${title}</title><link rel="stylesheet" href="/style.css"><h1>${title}</h1>${body}`;

export const terms = (promise: string, more = ''): string =>
  page('Terms', `<p>${promise}</p><p>You may close your account at any time.</p>${more}`);

export function exampleSite(): Pages {
  return {
    '/': page(
      'Example',
      '<p><a href="/prices">Prices</a> <a href="/guide">Guide</a> <a href="/terms">Terms of use</a></p>',
    ),
    '/prices': page('Prices', '<p>£5 a month, under our <a href="/terms">terms</a>.</p>'),
    '/guide': page('Guide', '<p>Read the <a href="/faq">FAQ</a>, or <a href="/support">ask us</a>.</p>'),
    '/faq': page('FAQ', '<p>See the <a href="/prices">prices</a>.</p>'),
    '/support': redirect('/contact', 301),
    '/contact': page('Contact', '<p>Write to us, or go <a href="/">home</a>.</p>'),
    '/terms': terms('We never sell your data.'),
    '/style.css': typed('text/css', 'body { margin: 2em }'),
    'https://example.net/': '<title>Reviews</title><p>We like <a href="https://example.org/">Example</a>.</p>',
  };
}

export function reply(pages: Pages, { headers, url }: IncomingMessage, nowMs: number): Reply {
  const now = new Date(nowMs);
  const found = pages[headers.host === 'example.org' ? url : `https://${headers.host}${url}`] ?? { status: 404 };
  const made = typeof found === 'function' ? found(now) : found;
  const answer = typeof made === 'string' ? { body: made } : made;
  return {
    ...answer,
    headers: { 'content-type': 'text/html; charset=utf-8', date: now.toUTCString(), ...answer.headers },
  };
}
