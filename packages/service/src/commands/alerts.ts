import { type AlertInfo, type AlertRequest, checkAlert, checkMailServer } from '@webtable/history';
import { type Command, NO_AGES, reporting } from './command.ts';
import { alertSettingsIn, type Environment, withOwnEnvironment } from './environment.ts';
import { updateBriefly } from './slow-updates.ts';

export const addAlert: Command<AlertRequest & Environment, AlertInfo> = {
  access(request) {
    // A request that is refused creates no database.
    checkAlert(request);
    return 'create';
  },
  portable: withOwnEnvironment,
  async run(context, input) {
    if (checkAlert(input) === 'mail') checkMailServer(alertSettingsIn(context, input).smtp);
    return (await context.history()).alerts.add(input);
  },
};

/** `alert` is an id or a target. */
export const removeAlert: Command<{ alert: string }, AlertInfo, AlertInfo> = {
  async run({ history, earlier, checkpoint }, { alert }) {
    const { alerts } = await history();
    if (earlier && !(await alerts.list()).some(({ id }) => id === earlier.id)) return earlier;
    checkpoint(await alerts.get(alert));
    return alerts.remove(alert);
  },
};

export const testAlerts: Command<Environment & { alert?: string }, (AlertInfo & { ok: boolean })[]> = {
  portable: withOwnEnvironment,
  async run(context, input) {
    const crawler = await import('@webtable/crawler');
    const options = { network: input.network, alerts: alertSettingsIn(context, input), signal: context.signal };
    return crawler.testAlerts(await context.history(), input.alert, options);
  },
};

/** Sends what is due. `weighs` is for changes that a crawl left when it was cut off, which may have no weights yet. */
export const sendAlerts: Command<Environment & { ids?: readonly string[]; weighs?: boolean }, void> = {
  portable: withOwnEnvironment,
  async run(context, input) {
    const { ids, network, weighs } = input;
    const [crawler, history] = [await import('@webtable/crawler'), await context.history()];
    const [options, left] = [reporting(context), [] as Promise<void>[]];
    try {
      // A crawl under way will weigh them when it ends.
      if (weighs && context.otherCrawls().length === 0 && (await crawler.listWorkers(history.db)).length === 0)
        await updateBriefly(history, { ...options, ...NO_AGES, index: false }, (update) => left.push(update));
      const alerts = alertSettingsIn(context, input);
      await crawler.sendAlerts(history, { ...options, ids, network, alerts, backOff: true });
    } finally {
      await Promise.allSettled(left);
    }
  },
};
