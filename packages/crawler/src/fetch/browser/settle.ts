// When a page is done drawing itself.
import { setTimeout as sleep } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { ProtocolError } from './chromium/devtools.ts';
import type { DrawProblem } from './drawing.ts';
import { type Look, lookAtPage } from './in-page/look.ts';
import { scrollThrough } from './in-page/scroll.ts';
import { limits } from './limits.ts';
import type { PageClock } from './page-clock.ts';
import type { PageRequests } from './page-requests.ts';
import type { Tab } from './tab.ts';

export interface Settling {
  readonly tab: Tab;
  readonly requests: PageRequests;
  readonly clock: PageClock;
  readonly waitFor: string | undefined;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** Resolves to undefined while one document gives way to the next. */
async function look(tab: Tab, selector?: string): Promise<Look | undefined> {
  try {
    return await tab.call(lookAtPage, selector);
  } catch (error) {
    if (error instanceof ProtocolError) return undefined;
    throw error;
  }
}

/** Resolves to whether `waitFor` matched before the page's clock reached `dueMs`. */
async function waitUntilFound({ tab, clock, waitFor, signal }: Settling, dueMs: number): Promise<boolean> {
  while (waitFor) {
    const { match } = (await look(tab, waitFor)) ?? {};
    if (match === 'invalid')
      throw new WebtableError('INVALID_ARGUMENT', `${JSON.stringify(waitFor)} is not a CSS selector to wait for.`);
    if (match === 'found') break;
    if (clock.now() >= dueMs) return false;
    await sleep(limits.pollMs, undefined, { signal });
  }
  return true;
}

/** Resolves to whether the page became quiet before its clock reached `dueMs`. */
async function waitForQuiet({ tab, requests, clock, signal }: Settling, dueMs: number): Promise<boolean> {
  let content: string | undefined;
  let changedAt = 0;
  const counter = { digits: 0, moves: 0, movedAt: 0, quietAt: Infinity };
  for (;;) {
    const askedAt = performance.now();
    const seen = await look(tab);
    const now = performance.now();
    const latest = seen?.isParsed ? `${tab.navigations} ${seen.digest}` : undefined;
    // A page that was too busy to answer is not quiet, though it has nothing to show for its work yet.
    if (latest === undefined || latest !== content || now - askedAt - (seen?.tookMs ?? 0) > limits.quietMs)
      changedAt = now;
    else if (seen && seen.digits !== counter.digits) Object.assign(counter, { moves: counter.moves + 1, movedAt: now });
    content = latest;
    counter.digits = seen?.digits ?? 0;
    const isPatient = (seen?.textLength ?? 0) < limits.someText;
    const isWaiting = seen?.isBusy || (isPatient && seen?.saysLoading);
    const isQuiet = !isWaiting && Math.min(now - changedAt, requests.quietMs(isPatient)) >= limits.quietMs;
    counter.quietAt = isQuiet ? Math.min(counter.quietAt, now) : Infinity;
    // A counter slows down towards its end, so one that has been seen to run gets longer pauses.
    const isCounting = now - counter.movedAt < (counter.moves > 2 ? 2 : 1) * limits.quietMs && counter.moves > 0;
    if (isQuiet && (!isCounting || now - counter.quietAt >= limits.countingMs)) return true;
    if (clock.now() >= dueMs) return isQuiet;
    await sleep(limits.pollMs, undefined, { signal });
  }
}

/** Waits for the page, scrolls through it for what loads lazily, and waits again. */
export async function settle(settling: Settling): Promise<DrawProblem[]> {
  const { tab, clock, waitFor, timeoutMs } = settling;
  // The rest of the time is kept for reading the page.
  const lastMs = timeoutMs * 0.7;
  const due = (): number => Math.min(clock.now() + limits.settleMs, lastMs);
  const isFound = await waitUntilFound(settling, timeoutMs / 2);
  let isQuiet = await waitForQuiet(settling, due());
  for (let pass = 0, reached = 0; pass < limits.scrollPasses && clock.now() < lastMs; pass++) {
    const from = reached;
    reached = await tab.call(scrollThrough, from, limits.screensPerPass);
    if (reached <= from) break;
    isQuiet = await waitForQuiet(settling, isQuiet ? due() : Math.min(clock.now() + 2 * limits.quietMs, lastMs));
  }
  const problems: DrawProblem[] = [];
  if (!isFound)
    problems.push({ code: 'wait-for', message: `Nothing on the page matched ${JSON.stringify(waitFor)} in time.` });
  if (!isQuiet)
    problems.push({ code: 'unsettled', message: 'The page was still loading or changing when it was read.' });
  return problems;
}
