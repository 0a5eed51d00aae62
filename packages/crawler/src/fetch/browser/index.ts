// Draws pages in Chromium. Load it with `import()`, so that a crawl that draws nothing does not pay for it.
export { Browser, type BrowserOptions } from './browser.ts';
export { findBrowser } from './chromium/find.ts';
export type * from './drawing.ts';
export { ResourceCache } from './resource-cache.ts';
