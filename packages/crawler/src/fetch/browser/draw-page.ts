// One page's way through the browser: load, settle, capture. The deadline is kept here, since a page may never answer.
import { defaults } from '../../limits.ts';
import { unlessAborted } from '../http/deadline.ts';
import { captureHtml, captureScreenshot } from './capture.ts';
import type { Chromium } from './chromium/chromium.ts';
import { ProtocolError } from './chromium/devtools.ts';
import type { Drawing, DrawOptions, DrawProblem } from './drawing.ts';
import { Failure } from './failure.ts';
import { limits } from './limits.ts';
import { PageClock } from './page-clock.ts';
import { PageRequests } from './page-requests.ts';
import { type Settling, settle } from './settle.ts';
import { Tab } from './tab.ts';

function problemOf(error: unknown, chromium: Chromium): DrawProblem {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  if (!(error instanceof ProtocolError)) throw error;
  return chromium.isRunning
    ? { code: 'unreadable', message: `The drawn page could not be read: ${error.message.replace(/\.$/, '')}.` }
    : { code: 'crashed', message: 'The browser crashed while it drew the page.' };
}

/** Starts again if the page goes to another document meanwhile. */
async function settleAndRead(settling: Settling, url: string): Promise<Drawing> {
  const { tab, requests, signal } = settling;
  for (;;) {
    const { navigations } = tab;
    try {
      const unsettled = await settle(settling);
      // What is answered from here on comes too late for the page.
      const [made, failed] = [requests.list, requests.problems];
      const settled = tab.navigations;
      const page = await captureHtml(tab, url);
      if (tab.navigations !== settled) continue;
      if (page.html === undefined)
        throw new Failure(
          'too-large',
          `The drawn page is larger than the limit of ${limits.htmlCharacters} characters.`,
        );
      if (!/^https?:/.test(page.url))
        throw new Failure('unreadable', 'The page went to something that is not a web page.');
      const errors = tab.errors.map(
        (error): DrawProblem => ({ code: 'script-error', message: `A script failed with "${error}".` }),
      );
      return {
        ...page,
        screenshot: undefined,
        requests: made,
        problems: [...unsettled, ...failed, ...errors, ...page.problems],
      };
    } catch (error) {
      if (!(error instanceof ProtocolError) || signal.aborted) throw error;
      // The news of a navigation may come after the error that it caused.
      await tab.session.send('Page.getFrameTree');
      if (tab.navigations === navigations) throw error;
    }
  }
}

export async function drawPage(chromium: Chromium, options: DrawOptions): Promise<Drawing> {
  const { url, waitFor, timeoutMs = defaults.timeoutMs } = options;
  const target = await chromium.openTab().catch(() => undefined);
  const stop = new AbortController();
  const { signal } = stop;
  const clock = new PageClock();
  const requests = new PageRequests(options, clock, (error) => stop.abort(error));
  const failed = (error: unknown, at: string): Drawing => ({
    html: undefined,
    url: at,
    screenshot: undefined,
    requests: requests.list,
    problems: [problemOf(error, chromium), ...requests.problems],
  });
  if (!target) return failed(new ProtocolError('No tab could be opened'), url);

  const tab = new Tab(chromium.devTools, target, options, requests);
  tab.session.on('Inspector.targetCrashed', () =>
    stop.abort(new Failure('crashed', 'The page crashed in the browser. It may have used too much memory.')),
  );
  const watch = setInterval(() => {
    if (options.signal?.aborted) stop.abort(options.signal.reason);
    if (!chromium.isRunning) stop.abort(new ProtocolError());
    if (clock.now() > timeoutMs)
      stop.abort(new Failure('timeout', `The page was not drawn within ${timeoutMs / 1000} s.`));
  }, limits.pollMs);
  let drawing: Drawing | undefined;
  try {
    const refusal = await unlessAborted(tab.load(), signal);
    if (refusal) throw new Failure('unreadable', `The browser would not show the page (${refusal}).`);
    drawing = await unlessAborted(settleAndRead({ tab, requests, clock, waitFor, timeoutMs, signal }, url), signal);
    if (!options.screenshot) return drawing;
    const { screenshot, problems } = await unlessAborted(captureScreenshot(tab), signal);
    return { ...drawing, screenshot, problems: [...drawing.problems, ...problems] };
  } catch (error) {
    if (!drawing || !chromium.isRunning) return failed(error, tab.url);
    const message = `No screenshot was taken. ${problemOf(error, chromium).message}`;
    return { ...drawing, problems: [...drawing.problems, { code: 'screenshot-failed', message }] };
  } finally {
    clearInterval(watch);
    stop.abort();
    requests.end();
    await target.close();
    tab.end();
  }
}
