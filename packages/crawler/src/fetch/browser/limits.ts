const MIB = 1024 * 1024;
const SECOND = 1000;

export const limits = Object.freeze({
  pagesAtOnce: 4,
  /** The browser is started afresh after this many pages, which gives back whatever it has leaked. */
  pagesPerLaunch: 500,
  launchMs: 60 * SECOND,
  /** A browser that takes longer to open or close a tab is taken to have hung. */
  commandMs: 30 * SECOND,
  messageBytes: 256 * MIB,
  scriptHeapMib: 512,
  /** All the memory of a page's process, buffers and images included. It is checked on Linux only. */
  processBytes: 1536 * MIB,
  memoryCheckMs: 250,

  /** A page has settled once it has had no request under way and no new content for this long. */
  quietMs: 300,
  pollMs: 100,
  /** A page whose digits alone keep moving is waited for this much longer, in case they are counting up to a figure. */
  countingMs: 3 * SECOND,
  settleMs: 10 * SECOND,
  /** A request for data that has been open this long is taken for a long poll, if the page has `someText` characters. */
  longPollMs: 3 * SECOND,
  someText: 200,
  /** How long a page's clock may stand still in all, while its requests wait for their turns. */
  queuedMs: 300 * SECOND,
  /** Each pass scrolls to where the page ended when the pass began, so an endless page stops at the same place. */
  scrollPasses: 2,
  screensPerPass: 40,

  requestsPerPage: 1000,
  requestBodyBytes: MIB,
  /** Chromium takes messages of up to 100 MB, and a body travels as base64. */
  responseBytes: 64 * MIB,
  responseBytesPerPage: 256 * MIB,
  htmlCharacters: 32 * MIB,
  errorsPerPage: 5,

  viewport: { width: 1280, height: 800 },
  screenshotHeight: 16_000,

  cacheBytes: 128 * MIB,
  cachedBodyBytes: 16 * MIB,
  cachedMs: 3600 * SECOND,
});
