import { setMaxListeners } from 'node:events';
import type { AlertWork, History } from '@webtable/history';
import { limits } from '../limits.ts';
import { isLocked, type Service } from '../service.ts';
import type { Schedules } from './crawls.ts';
import { type Repeated, Scheduler } from './scheduler.ts';

type Due = AlertWork & Repeated;

/**
 * Sends digests and retries when they are due, and the changes of crawls that were cut off, until it is stopped. It takes
 * the database's lock only when there is something to do. `reader` is as for `runSchedules`.
 */
export function runDeliveries(service: Service, reader: () => Promise<History | undefined>): Schedules {
  const stopper = new AbortController();
  const { signal } = stopper;
  setMaxListeners(0, signal);
  const scheduler = new Scheduler<Due>({
    async list() {
      return ((await (await reader())?.alerts.due()) ?? []).map((due) => ({
        ...due,
        key: `${due.id} ${due.work}`,
        everyMs: due.work === 'notes' ? limits.unsentLookMs : limits.sendGapMs,
        dueAtMs: Math.ceil(due.dueAt / 1000),
      }));
    },
    // Each runs by itself, so that one slow target delays no other.
    batches: (due) => due.map((each) => [each]),
    run(batch) {
      const input = {
        ids: batch.map(({ id }) => id),
        weighs: batch.some(({ work }) => work === 'notes'),
        alerts: { dashboard: process.env.WEBTABLE_DASHBOARD || service.dashboard },
      };
      return service.run('sendAlerts', input, { signal, patient: false });
    },
    retryMs: (error) => (isLocked(error) ? limits.lockedRetryMs : limits.failedRetryMs),
  });
  service.on('change', scheduler.wake);
  const running = scheduler.run(signal);
  return {
    get failure() {
      return scheduler.failure;
    },
    stop() {
      service.off('change', scheduler.wake);
      stopper.abort();
      return running;
    },
  };
}
