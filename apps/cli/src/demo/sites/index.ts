import type { Rules } from '@webtable/history';
import { blog } from './blog.ts';
import { council } from './council.ts';
import { ferry } from './ferry.ts';
import { gazette } from './gazette.ts';
import { moorings } from './moorings.ts';
import {
  APP,
  BLOG,
  COUNCIL,
  type DemoResponse,
  FERRY,
  file,
  GAZETTE,
  MOORINGS,
  type Page,
  render,
  type Site,
} from './site.ts';
import { tidepocket } from './tidepocket.ts';

export type { DemoResponse };

/** When the sites are crawled, oldest first, as ISO times. An era is an index into this list. */
export const DEMO_DATES: readonly string[] = [
  '2025-01-14T09:12:00Z',
  '2025-03-27T16:40:00Z',
  '2025-06-09T06:05:00Z',
  '2025-10-02T21:30:00Z',
  '2026-01-19T11:48:00Z',
  '2026-04-07T14:22:00Z',
  '2026-08-24T07:55:00Z',
  '2026-11-16T18:03:00Z',
];

const SITES: ReadonlyMap<string, (era: number) => Site> = new Map([
  [GAZETTE, gazette],
  [BLOG, blog],
  [COUNCIL, council],
  [FERRY, ferry],
  [APP, tidepocket],
]);

/** Each site's home page. */
export const DEMO_SEEDS: readonly string[] = [...SITES.keys()].map((origin) => `${origin}/`);

/** The site that needs a browser. Drawing is slow, so it is crawled only in the eras when it changes. */
export const DEMO_DRAWN = { seed: `${MOORINGS}/`, eras: [0, 4, 7] } as const;

/** The prices that the demo charts, by host. */
export const DEMO_RULES: Readonly<Record<string, Rules>> = {
  [new URL(FERRY).host]: { fields: { 'adult single': '#single', 'adult return': '#return' } },
};

const NOT_FOUND: Page = [
  'Page not found',
  '<p>There is nothing at this address. Try <a href="/">the home page</a>.</p>',
];

/** What the sites answer at `DEMO_DATES[era]`. Deterministic; unknown URLs get a 404 page. Port and query are ignored. */
export function demoResponse(url: URL, era: number): DemoResponse {
  if (`http://${url.hostname}` === MOORINGS) return moorings(era)[url.pathname] ?? file('text/plain', 'Not found', 404);
  const site = SITES.get(`http://${url.hostname}`)?.(era);
  if (!site) return file('text/html', '<!doctype html><title>Site not found</title><h1>Site not found</h1>', 404);
  const found = site.paths[url.pathname];
  if (!found) return render(site, '/', NOT_FOUND, 404);
  return 'status' in found ? found : render(site, url.pathname, found);
}
