// Alerts are sent as a crawl fetches, through the same proxy and with the same certificate authorities.
import type { AlertSettings, Alerts, History, SendOptions, Transport } from '@webtable/history';
import { hasOtherWriters } from '@webtable/history/cluster';
import { listWorkers } from './cluster/worker-registry.ts';
import type { NetworkOptions } from './fetch/http/connections.ts';
import { posterFor } from './fetch/http/post.ts';
import { retryAfterMs } from './politeness/requester.ts';
import { RunningCrawls } from './running.ts';

export interface Sending {
  readonly network?: NetworkOptions;
  readonly alerts?: AlertSettings;
  readonly signal?: AbortSignal;
}

export interface SendAlertsOptions extends Sending, Pick<SendOptions, 'ids' | 'backOff' | 'onWarning'> {
  /** The crawl that calls it as its last step. */
  readonly ending?: { readonly name: string; readonly began: number };
}

const transportOf = ({ network, alerts, signal }: Sending): Transport => ({
  ...alerts,
  signal,
  post: posterFor(network, retryAfterMs),
  extraCa: network?.extraCa,
});

/** The names of those in this process and, on a cluster, of those with a worker that still reports. */
async function crawlsUnderWay(history: History): Promise<Set<string>> {
  const names = RunningCrawls.of(history).names();
  const workers = hasOtherWriters(history.db) ? await listWorkers(history.db) : [];
  for (const { crawl, reportedAt, leaseMs } of workers)
    if (Math.abs(history.clock.now() - reportedAt) < leaseMs * 1000) names.add(crawl);
  return names;
}

/** Sends what waits for the alerts and webhooks, but for the changes of crawls that are still under way. */
export function sendAlerts(history: History, options: SendAlertsOptions = {}): Promise<void> {
  const { ids, backOff, onWarning, ending } = options;
  const underWay = async (): Promise<Set<string>> => {
    const names = await crawlsUnderWay(history);
    if (ending) names.delete(ending.name);
    return names;
  };
  return history.alerts.send({ ...transportOf(options), ids, backOff, onWarning, underWay, since: ending?.began });
}

/** Sends a test message to the alert with an id or a target, or to all of them. */
export function testAlerts(history: History, alert?: string, options: Sending = {}): ReturnType<Alerts['test']> {
  return history.alerts.test(alert, transportOf(options));
}
