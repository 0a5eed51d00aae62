import { setTimeout as sleep } from 'node:timers/promises';
import { invalid } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { unifiedDiff } from './alerts/items.ts';
import { postPayload } from './alerts/targets/http.ts';
import { webhook } from './alerts/targets/json.ts';
import type { Payload, Post } from './alerts/targets/transport.ts';
import type { History } from './history.ts';
import { limits } from './limits.ts';
import type { Item } from './schema/alerts.ts';
import type { ChangeKind } from './schema/model.ts';
import type { Area } from './schema/site.ts';

export interface WebhookOptions {
  readonly since: number;
  readonly until?: number;
  readonly under?: readonly Area[];
  readonly signal?: AbortSignal;
  /** The wait before the first retry, which doubles for each of the others. */
  readonly retryMs?: number;
  /** In place of `fetch`. */
  readonly post?: Post;
}

/** Throws unless changes can be posted to the URL. No message repeats it, since its path is often a secret. */
export function checkWebhook(url: string): URL {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw invalid('The webhook must be an http or https URL.');
  return parsed;
}

async function payloadOf(
  history: History,
  { since, until, under, signal }: WebhookOptions,
): Promise<Payload | undefined> {
  const counts: Partial<Record<ChangeKind, number>> = {};
  const items: Item[] = [];
  let [bytes, omitted] = [0, 0];
  // New pages come last, so that a great many of them leave room for the rest.
  for (const wantsNew of [false, true]) {
    for await (const change of history.changes({ since, until, under })) {
      if ((change.kind === 'new') !== wantsNew) continue;
      signal?.throwIfAborted();
      counts[change.kind] = (counts[change.kind] ?? 0) + 1;
      const item = omitted === 0 &&
        items.length < limits.webhookChanges && {
          ...change,
          ...(await history.describe(change)),
          ...(change.kind === 'changed' && (await unifiedDiff(history.pages, change.url, change.time))),
        };
      if (item) bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
      if (item && bytes <= limits.webhookBytes) items.push(item);
      else omitted++;
    }
  }
  return items.length + omitted > 0 ? webhook({ message: { since, counts, items, omitted } }) : undefined;
}

/**
 * Posts the changes since a time as one JSON message, or nothing if there are none. It tries again after a failure that
 * may pass, so a receiver can get a message twice. Throws `IO_FAILED` if it gives up, and keeps nothing for later.
 * A site's own webhook is sent from the outbox instead.
 */
export async function postChanges(history: History, url: string, options: WebhookOptions): Promise<void> {
  const { signal, retryMs = 1000 } = options;
  const { href } = checkWebhook(url);
  const payload = await payloadOf(history, options);
  if (!payload) return;
  for (let attempt = 1; ; attempt++) {
    const refusal = await postPayload(href, payload, options);
    if (!refusal) return;
    if (refusal.cause === 'target' || refusal.cause === 'message' || attempt === limits.webhookAttempts)
      throw new WebtableError(
        'IO_FAILED',
        `The changes are stored but were not posted, because the webhook at ${refusal.why}`,
      );
    await sleep(retryMs * 2 ** (attempt - 1), undefined, { signal });
  }
}
