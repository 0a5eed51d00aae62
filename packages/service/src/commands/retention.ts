import { WebtableError } from '@webtable/engine';
import type { History, Retained, Retention, Trimmed } from '@webtable/history';
import { rangesUnder } from '@webtable/history/sites';
import { type Command, checkedHistory, reporting } from './command.ts';
import { withLimits } from './sites.ts';

export interface RetentionInput {
  /** A seed, or imported pages that belong to no site. Without it, every site's stored limits are applied. */
  readonly site?: string;
  /** A limit that is left out stays as it is. `null` removes them all. */
  readonly retention?: Retention | null;
  /** Counts, and changes nothing. */
  readonly dryRun?: boolean;
}

export interface RetentionResult extends Trimmed {
  readonly seed: string;
  readonly retention: Retention | undefined;
}

/** Said before anything is removed, since a limit on versions counts those that no reader would notice. */
async function costOf(history: History, site: Retained, { retention, dryRun }: RetentionInput): Promise<string[]> {
  if (!site.retention?.maxVersions) return [];
  const { changes, displaced } = await history.retain(site, { dryRun: true, onFailure() {} });
  const cost = `${dryRun ? 'would remove' : 'is about to remove'} ${changes.toLocaleString('en')} change${changes === 1 ? '' : 's'} for good`;
  const why = displaced > 0 ? `, ${displaced.toLocaleString('en')} of them to keep versions that are no change` : '';
  const advice = site.retention.maxChanges
    ? 'The limits on versions and on changes both hold. To lift one, run --keep-all, and then set the other.'
    : '--max-versions counts every version, so ignored noise can push out real changes. --max-changes counts only changes.';
  return [...(changes > 0 ? [`The limit ${cost}${why}.`] : []), ...(retention || displaced > 0 ? [advice] : [])];
}

/** The site with its new limits or, for imported pages, which have no site to keep limits in, just those pages. */
async function limited(history: History, typed: string, input: RetentionInput, warn: (message: string) => void) {
  const { sites, pages } = history;
  const edited = (old?: Retention) => (input.retention === null ? undefined : withLimits(old, input.retention));
  try {
    const old = await sites.resolve(typed);
    const site = { ...old, retention: edited(old.retention), sharesRetention: true as const };
    for (const note of [...(await sites.overlaps([site])), ...(await costOf(history, site, input))]) warn(note);
    if (input.dryRun) return site;
    // A crawl may have saved the site while its cost was being counted.
    const { editSites } = await import('@webtable/crawler');
    const { retention, sharesRetention } = site;
    await editSites(history, async () =>
      sites.save([{ ...(await sites.resolve(site.seed)), retention, sharesRetention }]),
    );
    return site;
  } catch (error) {
    const unowned: Retained = { areas: rangesUnder(typed), retention: edited() };
    if (!(error instanceof WebtableError && error.code === 'NOT_FOUND' && unowned.retention)) throw error;
    for await (const { key } of pages.visited(typed)) {
      if (await sites.ownerOf(key)) continue;
      warn(
        `No stored site has the seed ${typed}, so the limits apply just this once, to pages that belong to no site.`,
      );
      for (const note of await costOf(history, unowned, input)) warn(note);
      return unowned;
    }
    throw error;
  }
}

export const retention: Command<RetentionInput, RetentionResult[]> = {
  access: ({ dryRun }) => (dryRun ? 'read' : 'write'),

  async run(context, input) {
    const { site: typed, dryRun } = input;
    const [history, options] = [await checkedHistory(context), reporting(context)];
    const sites: Retained[] =
      typed === undefined ? await history.sites.list() : [await limited(history, typed, input, options.onWarning)];
    const results: RetentionResult[] = [];
    for (const site of sites) {
      const trimmed = await history.retain(site, { ...options, dryRun });
      results.push({ seed: site.seed ?? (typed as string), retention: site.retention, ...trimmed });
    }
    return results;
  },
};
