import type { Schedule, StoredSettings, StoredSite } from '@webtable/crawler';
import type { Retention, Rules } from '@webtable/history';
import { onlySite, sitesMeant } from '@webtable/history/queries';
import { type Command, checkedHistory, NO_AGES, reporting } from './command.ts';

/** What is left out stays as it is, and a limit or a time that is given as undefined is removed. */
export interface SiteEdit {
  /** A seed or a host, as a person types it. A host that has pages and no site becomes one. */
  readonly site: string;
  readonly rules?: Rules;
  readonly retention?: Retention;
  readonly schedule?: Schedule;
}

/** Undefined if no limit is left. */
export function withLimits(old: Retention | undefined, edit: Retention | undefined): Retention | undefined {
  const retention = { ...old, ...edit };
  return Object.values(retention).some(Boolean) ? retention : undefined;
}

export function editedSite(old: StoredSite, { rules, retention, schedule }: SiteEdit): StoredSite {
  return {
    ...old,
    rules: { ...old.rules, ...rules },
    retention: withLimits(old.retention, retention),
    settings: { ...old.settings, ...schedule },
  };
}

/** Saves a site's settings, and applies them to its past. Without any, it only reads the site. */
export const editSite: Command<SiteEdit, Pick<StoredSite, 'seed' | 'rules'>> = {
  access: ({ rules, retention, schedule }) => (rules || retention || schedule ? 'write' : 'read'),

  async run(context, edit) {
    const { db, emit } = context;
    const history = await checkedHistory(context);
    const edited = async (): Promise<StoredSite> =>
      editedSite(onlySite(await sitesMeant<StoredSettings>(history, edit.site), edit.site), edit);
    const save = async (): Promise<StoredSite> => {
      const site = await edited();
      const isNew = !(await history.sites.get(site.seed));
      await history.sites.save([site]);
      if (isNew && !site.settings.everyMs)
        emit({ type: 'warning', message: `Stored ${site.seed} as a site, with no schedule.` });
      return site;
    };
    const site = await (db.readOnly ? edited() : (await import('@webtable/crawler')).editSites(history, save));
    if (!db.readOnly) {
      if (site.retention?.maxChanges && Object.values(edit.rules ?? {}).some((list) => list?.length)) {
        const message =
          'This site keeps only its changes, so a new version that differs just where its rules hide it is removed for good.';
        emit({ type: 'warning', message });
      }
      emit({ type: 'saved' });
      await history.updateDerived({ ...reporting(context), ...(!edit.retention && NO_AGES) });
    }
    for (const message of await history.sites.overlaps([site])) emit({ type: 'warning', message });
    return { seed: site.seed, rules: site.rules };
  },
};

export interface Forgotten {
  readonly seed: string;
  readonly purged: number;
}

export const forget: Command<{ readonly site: string; readonly purge?: boolean }, Forgotten, Forgotten> = {
  async run(context, { site: typed, purge }) {
    const { earlier, checkpoint, emit } = context;
    const [crawler, history] = [await import('@webtable/crawler'), await checkedHistory(context)];
    if (earlier && !(await history.sites.get(earlier.seed))) return earlier;
    const { seed, areas, rules } = await history.sites.resolve(earlier?.seed ?? typed);
    checkpoint({ seed, purged: 0 });
    const forgotten = await crawler.forget(history, seed, { purge, ...reporting(context) });
    checkpoint(forgotten);
    const [left] = purge ? await history.pages.visited(areas, { limit: 1 }).toArray() : [];
    const owner = left && (await history.sites.ownerOf(left.key));
    if (owner) emit({ type: 'warning', message: `The pages of ${owner.seed} stay, since that site is still stored.` });
    emit({ type: 'saved' });
    // Its pages now come under other rules, which changes their text only if it had any.
    await history.updateDerived({
      ...reporting(context),
      ...NO_AGES,
      index: Object.values(rules).some((list) => list?.length),
    });
    return forgotten;
  },
};
