import { invalid } from '@webtable/content/input';
import type { RenderingEdit, Schedule, StoredSettings, StoredSite } from '@webtable/crawler';
import { checkSettings, withRendering } from '@webtable/crawler/settings';
import type { Area, History, Retention, Rules } from '@webtable/history';
import { onlySite, sitesMeant } from '@webtable/history/queries';
import { areasOfHost, hasRules, uniteRules } from '@webtable/history/sites';
import { watchHidden } from '../views/hidden.ts';
import { meansWholeHost, sitesOnHost, storedHost } from '../views/hosts.ts';
import { unmatchedNotes } from '../views/unmatched.ts';
import { type Command, type Context, checkedHistory, NO_AGES, reporting } from './command.ts';

/** What is left out stays as it is, and a limit, a time or a setting that is given as undefined is removed. */
export interface SiteEdit {
  /** A seed or a host, as a person types it. A host that has pages and no site becomes one. */
  readonly site: string;
  /** Each kind that is given replaces the stored list. */
  readonly rules?: Rules;
  /** These are added to the stored lists. */
  readonly moreRules?: Rules;
  /**
   * Edits the rules for every page of the host. If only rules are given, a bare host means this by itself whenever one
   * site does not cover it.
   */
  readonly wholeHost?: boolean;
  readonly retention?: Retention;
  readonly schedule?: Schedule;
  readonly rendering?: RenderingEdit;
  /** What its crawls fetch, and how. */
  readonly settings?: StoredSettings;
}

/** Whether it has something that only a site can have, and a whole host cannot. */
const isForSite = ({ retention, schedule, rendering, settings }: SiteEdit): boolean =>
  Boolean(retention || schedule || rendering || settings);

/** Undefined if no limit is left. */
export function withLimits(old: Retention | undefined, edit: Retention | undefined): Retention | undefined {
  const retention = { ...old, ...edit };
  return Object.values(retention).some(Boolean) ? retention : undefined;
}

function editedRules(old: Rules, { rules, moreRules }: SiteEdit): Rules {
  const replaced = { ...old, ...rules };
  return moreRules ? withoutEmpty(uniteRules([replaced, moreRules])) : replaced;
}

const withoutEmpty = (rules: Rules): Rules =>
  Object.fromEntries(Object.entries(rules).filter(([kind, list]) => hasRules({ [kind]: list })));

/** Its areas stay as they are. The crawler's `withSettings` gives those of a new scope. */
export function editedSite(old: StoredSite, edit: SiteEdit): StoredSite {
  const { retention, schedule, rendering, settings } = edit;
  return {
    ...old,
    rules: editedRules(old.rules, edit),
    retention: withLimits(old.retention, retention),
    settings: { ...old.settings, ...schedule, ...settings, ...(rendering && withRendering(old.settings, rendering)) },
  };
}

export interface EditedSite extends Pick<StoredSite, 'seed' | 'rules'> {
  /** Set if the rules are those of a whole host. `seed` is then that of the site that its name stands for, if one does. */
  readonly host?: string;
  /** The other rules for the same pages: those of a site's host, or those of a host's sites. */
  readonly others?: readonly { readonly name: string; readonly rules: Rules }[];
}

interface Edited {
  readonly result: EditedSite;
  readonly areas: readonly Area[];
  /** The sites whose pages the rules apply to. */
  readonly sites: readonly StoredSite[];
}

async function editOneSite({ db, emit }: Context, history: History, edit: SiteEdit): Promise<Edited> {
  const old = onlySite(await sitesMeant<StoredSettings>(history, edit.site), edit.site);
  let site = editedSite(old, edit);
  if (edit.settings) {
    checkSettings(site.settings);
    const { withSettings } = await import('@webtable/crawler');
    site = { ...site, ...withSettings(site.seed, old, site.settings, history.clock.now()) };
  }
  if (!db.readOnly) {
    const isNew = !(await history.sites.get(site.seed));
    await history.sites.save([site]);
    if (isNew && !site.settings.everyMs)
      emit({ type: 'warning', message: `Stored ${site.seed} as a site, with no schedule.` });
  }
  const { host, hostname } = new URL(site.seed);
  const others = await Promise.all(
    [...new Set([host, hostname])].map(async (name) => ({ name, rules: await history.sites.hostRules(name) })),
  );
  const ofHost = others.filter(({ rules }) => hasRules(rules));
  const result = { seed: site.seed, rules: site.rules, ...(ofHost.length > 0 && { others: ofHost }) };
  return { result, areas: site.areas, sites: [site] };
}

/** A bare host also names its only site, or the one at its root. So a list given for it takes the place of that site's. */
async function editHost({ db }: Context, history: History, edit: SiteEdit): Promise<Edited> {
  if (isForSite(edit)) throw invalid('A whole host can have rules, but no limits, schedule or other settings.');
  const host = await storedHost(history, edit.site);
  let sites = await sitesOnHost<StoredSettings>(history, host);
  const isRoot = ({ seed }: StoredSite): boolean => seed === `${new URL(seed).origin}/`;
  const [first, second] = sites.length > 1 ? sites.filter(isRoot) : sites;
  let named = edit.wholeHost || second ? undefined : first;
  const { dropParams, keepParams, ...forHost } = edit.rules ?? {};
  const rules = editedRules(await history.sites.hostRules(host), named ? { ...edit, rules: forHost } : edit);
  if (!db.readOnly) {
    await history.sites.saveHostRules(host, rules);
    if (named) {
      const kept = Object.entries({ ...named.rules, ...edit.rules }).filter(([kind]) => !(kind in forHost));
      named = { ...named, rules: Object.fromEntries(kept) };
      await history.sites.save([named]);
      sites = await sitesOnHost(history, host);
    }
  }
  const others = sites.map(({ seed, rules: own }) => ({ name: seed, rules: own }));
  return { result: { seed: named?.seed ?? host, host, rules, others }, areas: areasOfHost(host), sites };
}

/** Saves the settings of a site or the rules of a host, and applies them to its past. Without any, it only reads them. */
export const editSite: Command<SiteEdit, EditedSite> = {
  access: (edit) => (edit.rules || edit.moreRules || isForSite(edit) ? 'write' : 'read'),

  async run(context, edit) {
    const { db, emit } = context;
    const history = await checkedHistory(context);
    const warn = (message: string): void => emit({ type: 'warning', message });
    const apply = async (): Promise<Edited> => {
      const isHost = edit.wholeHost ?? (!isForSite(edit) && (await meansWholeHost(history, edit.site)));
      return (isHost ? editHost : editOneSite)(context, history, edit);
    };
    const { result, areas, sites } = await (db.readOnly
      ? apply()
      : (await import('@webtable/crawler')).editSites(history, apply));
    if (!db.readOnly) {
      const hides = hasRules({ ...edit.rules, ...edit.moreRules, fields: undefined });
      if (hides && sites.some(({ retention }) => retention?.maxChanges))
        warn(
          'This site keeps only its changes, so a new version that differs just where its rules hide it is removed for good.',
        );
      const hiddenNotes = hides && !edit.retention ? await watchHidden(history, areas) : undefined;
      emit({ type: 'saved' });
      await history.updateDerived({ ...reporting(context), ...(!edit.retention && NO_AGES) });
      for (const message of (await hiddenNotes?.()) ?? []) warn(message);
    }
    if (!result.host) for (const message of await history.sites.overlaps(sites)) warn(message);
    for (const message of await unmatchedNotes(history, areas, result.rules)) warn(message);
    return result;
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
      index: hasRules(rules),
    });
    return forgotten;
  },
};
