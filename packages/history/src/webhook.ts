import { unescape as unescapeText } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { diffLines, hunksOf, unifiedLines } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { formatTime, invalid } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { changedPart } from './derived/feed/difference.ts';
import type { History } from './history.ts';
import { limits } from './limits.ts';
import type { Change } from './queries/changes.ts';
import type { ChangeKind } from './schema/model.ts';
import type { Area } from './schema/site.ts';

/** Sends one POST, follows no redirect, and resolves to the status. If it rejects, the message is a sentence. */
export type Post = (
  url: URL,
  request: { readonly headers: Record<string, string>; readonly body: string; readonly signal: AbortSignal },
) => Promise<number>;

export interface WebhookOptions {
  readonly since: number;
  readonly until?: number;
  readonly under?: readonly Area[];
  readonly signal?: AbortSignal;
  /** The wait before the first retry, which doubles for each of the others. */
  readonly retryMs?: number;
  /** In place of `fetch`. A crawl gives its own, which goes through the proxy. */
  readonly post?: Post;
}

/** Throws unless changes can be posted to the URL. No message repeats it, since its path is often a secret. */
export function checkWebhook(url: string): URL {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw invalid('The webhook must be an http or https URL.');
  return parsed;
}

async function detail(history: History, change: Change): Promise<object> {
  const { url, time, lastSeen, ...rest } = await history.describe(change);
  const about = { url, time: formatTime(time), ...rest, lastSeen: lastSeen && formatTime(lastSeen) };
  if (change.kind !== 'changed') return about;
  const [to, from] = await history.pages.versions(url, { at: time, limit: 2 }).toArray();
  if (!to || !from) return about;
  const changed = await changedPart((version) => history.pages.read(url, version), [from, to]);
  if (!changed) return { ...about, lost: true };
  const { part, before, after } = changed;
  const edits = diffLines(before, after);
  const diff = [...unifiedLines(hunksOf(edits, 1), formatTime(from.time), formatTime(time))].join('\n');
  const diffCut = diff.length > limits.webhookDiffChars || undefined;
  return { ...about, part, diff: diff.slice(0, limits.webhookDiffChars).toWellFormed(), diffCut };
}

async function messageOf(
  history: History,
  { since, until, under, signal }: WebhookOptions,
): Promise<string | undefined> {
  const counts: Partial<Record<ChangeKind, number>> = {};
  const changes: object[] = [];
  let [bytes, omitted] = [0, 0];
  // New pages come last, so that a great many of them leave room for the rest.
  for (const wantsNew of [false, true]) {
    for await (const change of history.changes({ since, until, under })) {
      if ((change.kind === 'new') !== wantsNew) continue;
      signal?.throwIfAborted();
      counts[change.kind] = (counts[change.kind] ?? 0) + 1;
      const detailed = omitted === 0 && changes.length < limits.webhookChanges && (await detail(history, change));
      if (detailed) bytes += Buffer.byteLength(JSON.stringify(detailed)) + 1;
      if (detailed && bytes <= limits.webhookBytes) changes.push(detailed);
      else omitted++;
    }
  }
  const told = Object.entries(counts).map(([kind, count]) => `${count} ${kind}`);
  if (told.length === 0) return undefined;
  const text = `Pages since ${formatTime(since)}: ${told.join(', ')}.`;
  return JSON.stringify({ text, since: formatTime(since), counts, changes, omitted });
}

const postByFetch: Post = async (url, request) => {
  const { status, body } = await fetch(url, { ...request, method: 'POST', redirect: 'manual' }).catch(
    (error: Error) => {
      throw new Error(
        `The connection failed: ${(error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.name}.`,
      );
    },
  );
  await body?.cancel();
  return status;
};

/** Resolves to why it failed, if it did, as the end of a sentence. */
async function send(
  url: URL,
  body: string,
  { signal, post = postByFetch }: WebhookOptions,
): Promise<{ why: string; final?: boolean } | undefined> {
  const login = url.username || url.password ? unescapeText(`${url.username}:${url.password}`) : undefined;
  const timeout = AbortSignal.timeout(limits.webhookTimeoutMs);
  try {
    const status = await post(new URL(url.origin + url.pathname + url.search), {
      headers: {
        'content-type': 'application/json',
        ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
      },
      body,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    if (isSuccess(status)) return undefined;
    const why = `answered ${status}${status < 400 ? ', and redirects are not followed' : ''}.`;
    return { why, final: status < 500 && status !== 408 && status !== 429 };
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.aborted) return { why: `did not answer within ${limits.webhookTimeoutMs / 1000} seconds.` };
    return { why: `could not be reached. ${(error as Error).message}` };
  }
}

/**
 * Posts the changes since a time as one JSON message, or nothing if there are none. It tries again after a failure that
 * may pass, so a receiver can get a message twice. Throws `IO_FAILED` if it gives up.
 */
export async function postChanges(history: History, url: string, options: WebhookOptions): Promise<void> {
  const { signal, retryMs = 1000 } = options;
  const target = checkWebhook(url);
  const body = await messageOf(history, options);
  if (body === undefined) return;
  for (let attempt = 1; ; attempt++) {
    const failure = await send(target, body, options);
    if (!failure) return;
    if (failure.final || attempt === limits.webhookAttempts)
      throw new WebtableError(
        'IO_FAILED',
        `The changes are stored but were not posted, because the webhook at ${target.host} ${failure.why}`,
      );
    await sleep(retryMs * 2 ** (attempt - 1), undefined, { signal });
  }
}
