import { invalid, notFound, quote } from '@webtable/content/input';
import type { Clock } from '../queries/clock.ts';
import type { Mutation } from '../record/page-write.ts';
import type { Novelty } from '../record/record.ts';
import type { Store } from '../record/store.ts';
import { type Alert, noteRow, SETTINGS_ROW, splitNoteRow, type TargetStatus } from '../schema/alerts.ts';
import type { Site } from '../schema/site.ts';
import { type AlertRequest, defineAlert, describeAlert, readTarget } from './definition.ts';
import { Delivery, type DeliveryOptions, untilMs } from './delivery.ts';
import { doubtAbout } from './doubts.ts';
import { type Gathering, gather } from './gather.ts';
import { limits } from './limits.ts';
import { moveToNewWebhooks } from './moved-webhooks.ts';
import { type Lookups, noteWatchers } from './notes.ts';
import { OldPages } from './old-pages.ts';
import { Redirects } from './redirects.ts';
import type { Transport } from './targets/transport.ts';
import { AlertIndex, listWatchers, type Watcher } from './watchers.ts';

/** An alert or a site's webhook, without its secret. */
export interface AlertInfo extends Omit<Alert, 'as' | 'addedAt'>, TargetStatus {
  readonly as: Watcher['as'];
  /** What it is for, such as "major changes under example.org". */
  readonly description: string;
  readonly addedAt?: number;
  /** The sites of a webhook. */
  readonly seeds?: readonly string[];
  /** The messages in its outbox, and the changes that are in no message yet. */
  readonly waiting: number;
  readonly gathered: number;
  /** Why it would stay silent as things are: it covers no site, or its field is not defined. */
  readonly doubt?: string;
}

export interface SendOptions extends DeliveryOptions, Pick<Gathering, 'since'> {
  /** Only these alerts and webhooks, with any that share their targets. */
  readonly ids?: readonly string[];
  /** Gives the names of the crawls under way, whose changes are left for their own messages. */
  readonly underWay?: () => Promise<ReadonlySet<string>>;
  /** Called for each target with messages that are left for later. */
  readonly onWarning?: (message: string) => void;
}

/** Something that `send` has to do for an alert or a webhook. */
export interface AlertWork {
  readonly id: string;
  readonly work: 'notes' | 'draft' | 'outbox';
  readonly dueAt: number;
}

const shownTarget = ({ alert, address }: Watcher): string => alert?.target ?? new URL(address).origin;

/**
 * Who is told of the changes that crawls see, and the outbox of what they are told. `crawl` calls `send` as it ends.
 *
 * @example
 * await history.alerts.add({ target: 'https://ntfy.sh/my-secret-topic', under: 'example.org/terms' });
 */
export class Alerts {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #index: AlertIndex;
  readonly #delivery: Delivery;
  #lookups: (Lookups & { readonly untilMs: number }) | undefined;

  /** @internal */
  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
    this.#index = new AlertIndex(store);
    this.#delivery = new Delivery(store, clock);
  }

  /** It is for the changes that crawls see from now on. Adding it again only sets its dashboard. */
  async add(request: AlertRequest): Promise<AlertInfo> {
    const { alert, address } = defineAlert(request);
    const { table } = this.#store.tables.alerts;
    const stored = await table.columns(SETTINGS_ROW, 'alert').toArray();
    const old = stored.find(({ qualifier }) => qualifier === alert.id)?.value;
    if (!old && stored.length >= limits.alerts)
      throw invalid(`There can be at most ${limits.alerts} alerts. Remove one, or widen one to cover more sites.`);
    const kept = { dashboard: alert.dashboard ?? old?.dashboard, addedAt: old?.addedAt ?? this.#clock.now() };
    await table.put(SETTINGS_ROW, { alert: [[alert.id, { ...alert, ...kept }]], secret: [[alert.id, address]] });
    this.#index.clear();
    return this.get(alert.id);
  }

  /** The alerts from the oldest, and then the sites' webhooks. */
  async list(): Promise<AlertInfo[]> {
    const [infos, sites] = [[] as AlertInfo[], await this.#store.sites.list()];
    for (const watcher of await listWatchers(this.#store)) infos.push(await this.#info(watcher, sites));
    return infos;
  }

  /** The alert or webhook with an id or a target. Throws `NOT_FOUND` if there is none. */
  async get(typed: string): Promise<AlertInfo> {
    return this.#info(await this.#resolve(typed), await this.#store.sites.list());
  }

  /** Those whose last attempt failed. It costs one read when there are none. */
  async failing(): Promise<AlertInfo[]> {
    const statuses = await (await this.#store.tables.alerts.find())?.columns(SETTINGS_ROW, 'status').toArray();
    const keys = new Set(statuses?.filter(({ value }) => value.failure).map(({ qualifier }) => qualifier));
    const watchers = keys.size > 0 ? await listWatchers(this.#store) : [];
    return Promise.all(watchers.filter(({ targetKey }) => keys.has(targetKey)).map((watcher) => this.#info(watcher)));
  }

  /** Removes the alert with an id or a target, and its unsent messages. Resolves to what it was. */
  async remove(typed: string): Promise<AlertInfo> {
    const watcher = await this.#resolve(typed);
    const { id, targetKey, seeds } = watcher;
    if (seeds) throw invalid(`That is a site's webhook. To remove it, run: webtable crawl ${seeds[0]} --webhook off`);
    const info = await this.#info(watcher);
    const { db, alerts } = this.#store.tables;
    const batch = db.batch();
    for (const family of ['alert', 'secret'] as const)
      batch.delete(alerts.table, SETTINGS_ROW, { family, qualifier: id });
    if (!(await listWatchers(this.#store)).some((other) => other.id !== id && other.targetKey === targetKey))
      batch.delete(alerts.table, SETTINGS_ROW, { family: 'status', qualifier: targetKey });
    await batch.commit();
    this.#index.clear();
    await alerts.table.deleteRows({ prefix: id });
    return info;
  }

  /** Sends a test message to one target, or to each. One that takes it is then sent what waits for it. */
  async test(typed: string | undefined, transport: Transport = {}): Promise<(AlertInfo & { readonly ok: boolean })[]> {
    const watchers = typed === undefined ? await listWatchers(this.#store) : [await this.#resolve(typed)];
    const passed = new Set<string>();
    const test = async (watcher: Watcher): Promise<void> => {
      if (await this.#delivery.test(watcher, transport)) return;
      passed.add(watcher.targetKey);
      await this.#delivery.send(watcher.targetKey, await this.#sharing(watcher), transport);
    };
    await allEnded([...new Map(watchers.map((watcher) => [watcher.targetKey, watcher])).values()].map(test));
    return Promise.all(watchers.map(async (each) => ({ ...(await this.#info(each)), ok: passed.has(each.targetKey) })));
  }

  /**
   * Makes messages of the changes that crawls have seen, and sends what is in the outbox. A target that fails keeps its
   * messages for a later call. It costs one read when there is nothing to do.
   */
  async send(options: SendOptions = {}): Promise<void> {
    const { table } = this.#store.tables.alerts;
    this.#lookups = undefined;
    const busyRows = (): Promise<string[]> => table.keys({ families: ['note', 'draft', 'outbox'] }).toArray();
    let rows = await busyRows();
    if (rows.length === 0) return;
    const [watchers, underWay] = [await listWatchers(this.#store), await options.underWay?.()];
    const ids = new Set(rows.map((row) => splitNoteRow(row).id).filter((id) => options.ids?.includes(id) ?? true));
    const former = [...ids].filter((id) => !watchers.some((watcher) => watcher.id === id));
    for (const id of former) {
      for (const heir of await moveToNewWebhooks(this.#store, id, watchers)) ids.add(heir.id);
      await this.#discard(id, options);
    }
    if (former.length > 0) rows = await busyRows();
    const noteRows = new Map<string, string[]>();
    for (const row of rows) {
      const { id, crawl } = splitNoteRow(row);
      if (crawl !== undefined && !underWay?.has(crawl)) noteRows.set(id, [...(noteRows.get(id) ?? []), row]);
    }
    const targets = new Map<string, Watcher>();
    for (const watcher of watchers.filter(({ id }) => ids.has(id))) {
      await gather(this.#store, watcher, noteRows.get(watcher.id) ?? [], { ...options, now: this.#clock.now() });
      targets.set(watcher.targetKey, watcher);
    }
    const deliver = async ([targetKey, watcher]: [string, Watcher]): Promise<void> => {
      const sharing = watchers.filter((each) => each.targetKey === targetKey);
      const why = await this.#delivery.send(targetKey, sharing, options);
      const left = `Messages to ${shownTarget(watcher)} wait in the outbox, for the next crawl or "webtable serve".`;
      if (why) options.onWarning?.(`${left} ${why}`);
    };
    await allEnded(Array.from(targets, deliver));
  }

  /** What `send` has to do, now or later. It works on a read-only database. */
  async due(): Promise<AlertWork[]> {
    const table = await this.#store.tables.alerts.find();
    if (!table) return [];
    const due = new Map<string, AlertWork>();
    const add = (work: AlertWork): unknown => due.set(`${work.id} ${work.work}`, work);
    for await (const row of table.keys({ families: ['note'] }))
      add({ id: splitNoteRow(row).id, work: 'notes', dueAt: 0 });
    const waiting = await table.keys({ families: ['outbox'] }).toArray();
    for await (const id of table.keys({ families: ['draft'] })) {
      const isFull = (await table.columns(id, 'outbox').toArray()).length >= limits.outboxMessages;
      if (!isFull) add({ id, work: 'draft', dueAt: (await table.value(id, 'state', ''))?.dueAt ?? 0 });
    }
    const watchers = waiting.length > 0 ? await listWatchers(this.#store) : [];
    for (const id of waiting) {
      // It has no watcher if its site's webhook has been changed.
      const watcher = watchers.find((each) => each.id === id);
      const { retryAt = 0 } = (watcher && (await this.#delivery.statusOf(watcher.targetKey)).failure) ?? {};
      add({ id, work: 'outbox', dueAt: untilMs(retryAt, this.#clock.now()) > 0 ? retryAt : 0 });
    }
    return [...due.values()];
  }

  /** @internal The notes to store with a capture. */
  notesFor(crawl: string, novelty: Novelty): Promise<Mutation[]> {
    if (!this.#lookups || performance.now() > this.#lookups.untilMs) {
      const [redirects, untilMs] = [new Redirects(this.#store), performance.now() + limits.surveyMs];
      this.#lookups = { index: this.#index, redirects, oldPages: new OldPages(this.#store, redirects), untilMs };
    }
    return noteWatchers(this.#store, this.#lookups, crawl, novelty).catch((error: unknown) => {
      // A read that failed must not be kept.
      this.#lookups = undefined;
      throw error;
    });
  }

  async #sharing({ targetKey }: Watcher): Promise<Watcher[]> {
    return (await listWatchers(this.#store)).filter((each) => each.targetKey === targetKey);
  }

  /** What was left for a webhook that no site has any longer. */
  async #discard(id: string, { onWarning }: SendOptions): Promise<void> {
    const { table } = this.#store.tables.alerts;
    const { length } = await table.columns(id, 'outbox').toArray();
    await table.deleteRows({ prefix: id });
    if (length > 0) onWarning?.(`A webhook has been removed, so its unsent messages (${length}) are dropped.`);
  }

  async #resolve(typed: string): Promise<Watcher> {
    const address = /[:@/]/.test(typed) ? readTarget(typed) : undefined;
    const found = (await listWatchers(this.#store)).filter(({ id, address: own }) =>
      address ? own === address : id === typed.trim(),
    );
    if (found.length > 1)
      throw invalid(`Several alerts have that target. Name one by its id: ${found.map(({ id }) => id).join(', ')}.`);
    if (found[0]) return found[0];
    throw notFound(`No alert has ${address ? 'that target' : `the id ${quote(typed)}`}. See "webtable alerts list".`);
  }

  /** It has no `doubt` without the stored sites. */
  async #info(watcher: Watcher, sites?: readonly Site[]): Promise<AlertInfo> {
    const { id, as, alert, seeds = [], targetKey } = watcher;
    const table = await this.#store.tables.alerts.find();
    let gathered = (await table?.value(id, 'state', ''))?.changes ?? 0;
    if (table)
      for await (const row of table.keys({ prefix: noteRow(id, '') }))
        for await (const _ of table.columns(row, 'note')) gathered++;
    const waiting = (await table?.columns(id, 'outbox').toArray())?.length ?? 0;
    const others = seeds.length > 1 ? ` and ${seeds.length - 1} more` : '';
    const description = alert ? describeAlert(alert) : `all changes of ${seeds[0]}${others}`;
    const status = await this.#delivery.statusOf(targetKey);
    const doubt = alert && sites && (await doubtAbout(this.#store, sites, alert));
    const target = shownTarget(watcher);
    return { id, ...(alert ?? { seeds }), as, target, description, waiting, gathered, ...status, doubt };
  }
}

/** Throws the first error only once all have ended, so that nothing is still writing when the database closes. */
async function allEnded(tasks: readonly Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(tasks)) if (result.status === 'rejected') throw result.reason;
}
