// A watcher is an alert, or the webhook of some sites. Both are told of changes in the same way.
import type { Store } from '../record/store.ts';
import { type Alert, SETTINGS_ROW, type TargetKind } from '../schema/alerts.ts';
import { type Area, areasOf, inAreas } from '../schema/site.ts';
import { digestOf } from './definition.ts';
import { limits } from './limits.ts';
import type { Redirects } from './redirects.ts';

/** What is read of the settings that the crawler stores with a site. */
export interface WatchedSettings {
  readonly webhook?: string;
  readonly crawledAt?: number;
}

export interface Watcher {
  readonly id: string;
  readonly as: TargetKind | 'webhook';
  /** The target's whole address, which is a secret. */
  readonly address: string;
  /** Names the target. Watchers that share one take turns at it. */
  readonly targetKey: string;
  /** A webhook has the seeds of its sites in place of an alert. */
  readonly alert?: Alert;
  readonly seeds?: string[];
}

export const webhookId = (url: string): string => digestOf(`webhook ${url}`, 8);

export const targetKeyOf = (address: string): string => digestOf(address, 12);

/** As they are stored now: the alerts from the oldest, and then the webhooks. */
export async function listWatchers({ tables, sites }: Store): Promise<Watcher[]> {
  const row = await (await tables.alerts.find())?.get(SETTINGS_ROW, { families: ['alert', 'secret'] });
  const alerts = (row?.columns('alert') ?? []).map(({ value }) => value).sort((a, b) => a.addedAt - b.addedAt);
  const watchers = new Map<string, Watcher>();
  for (const alert of alerts) {
    const address = row?.value('secret', alert.id) ?? alert.target;
    watchers.set(alert.id, { id: alert.id, as: alert.as, address, targetKey: targetKeyOf(address), alert });
  }
  for (const { seed, settings } of await sites.list<WatchedSettings | undefined>()) {
    const address = settings?.webhook;
    if (!address) continue;
    const id = webhookId(address);
    if (!watchers.has(id)) watchers.set(id, { id, as: 'webhook', address, targetKey: targetKeyOf(address), seeds: [] });
    watchers.get(id)?.seeds?.push(seed);
  }
  return [...watchers.values()];
}

interface Placed {
  readonly alert: Alert;
  readonly areas: readonly Area[] | undefined;
}

/** Finds the alerts for a page, without a read for each page. */
export class AlertIndex {
  readonly #store: Store;
  #cached: { readonly untilMs: number; readonly alerts: Promise<Placed[]> } | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  async all(): Promise<Alert[]> {
    return (await this.#placed()).map(({ alert }) => alert);
  }

  /** Those for the page, or for a URL that redirects to it. */
  async find(key: string, redirects: Redirects): Promise<Alert[]> {
    const placed = await this.#placed();
    const names = placed.every(({ areas }) => inAreas(areas, key)) ? [key] : await redirects.namesOf(key);
    return placed.filter(({ areas }) => names.some((name) => inAreas(areas, name))).map(({ alert }) => alert);
  }

  /** Call it after an alert is added or removed. */
  clear(): void {
    this.#cached = undefined;
  }

  #placed(): Promise<Placed[]> {
    if (!this.#cached || performance.now() > this.#cached.untilMs)
      this.#cached = { untilMs: performance.now() + limits.trustedMs, alerts: this.#read() };
    return this.#cached.alerts;
  }

  #read(): Promise<Placed[]> {
    return this.#store.tables.alerts.table
      .columns(SETTINGS_ROW, 'alert')
      .map(({ value: alert }) => ({ alert, areas: areasOf(alert.under) }))
      .toArray()
      .catch((error: unknown) => {
        this.clear();
        throw error;
      });
  }
}
