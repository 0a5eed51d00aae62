// Joins the crawl of the watched sites at the URL given, and prints each visit once it is stored.
import { crawl } from '@webtable/crawler';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { SEEDS, URLS } from './watched-sites.mjs';

const [location, server] = process.argv.slice(2);
const db = await open(location);
await crawl(await History.open(db), {
  seeds: SEEDS,
  // The limit leaves no page to spare, so a share of it that was lost with a worker shows as a missing version.
  settings: { connectTo: [`::${server}`], delayMs: 0, maxPages: URLS.length },
  onEvent: ({ type, url, outcome }) => type === 'visit' && console.log(url, outcome),
});
await db.close();
