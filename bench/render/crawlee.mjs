// Crawlee's PlaywrightCrawler at its quickest: one context, storage off, four pages at once, and no wait but for the text.
import { Configuration, LogLevel, log, PlaywrightCrawler } from '@crawlee/playwright';

const [seed, executablePath] = process.argv.slice(2);
let pages = 0;

log.setLevel(LogLevel.OFF);
const crawler = new PlaywrightCrawler(
  {
    minConcurrency: 4,
    maxConcurrency: 4,
    maxRequestRetries: 0,
    launchContext: { launchOptions: { executablePath } },
    async requestHandler({ page, enqueueLinks }) {
      await page.waitForSelector('main p');
      if ((await page.content()).includes('</p>')) pages++;
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([seed]);
console.log(pages);
