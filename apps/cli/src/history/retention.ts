import { WebtableError } from '@webtable/engine';
import {
  formatAge,
  type History,
  invalid,
  parseAgeMs,
  type Retained,
  type Retention,
  rangesUnder,
} from '@webtable/history';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, parsed, wholeNumber } from '../command.ts';
import { editing, reading } from '../database.ts';
import { onFailure } from '../terminal/failure.ts';
import { counted, emit, tell } from '../terminal/output.ts';

interface RetentionFlags extends CommonOptions {
  readonly maxAge?: number;
  readonly maxVersions?: number;
  readonly maxChanges?: number;
  readonly keepAll?: boolean;
  readonly dryRun?: boolean;
}

function describe({ maxAgeMs, maxVersions, maxChanges }: Retention = {}): string {
  const limits = [
    maxChanges && `the last ${counted(maxChanges, 'change')} and the newest version of each page`,
    maxAgeMs && `the last ${formatAge(maxAgeMs)}`,
    maxVersions && `at most ${counted(maxVersions, 'version')} a page`,
  ];
  return limits.filter(Boolean).join(', ') || 'everything';
}

/** A limit that the flags leave out stays as it was. */
function edited(old: Retention | undefined, flags: RetentionFlags): Retention | undefined {
  const { maxAge, maxVersions, maxChanges, keepAll } = flags;
  if (keepAll) return undefined;
  if (!maxAge && !maxVersions && !maxChanges) return old;
  return {
    maxAgeMs: maxAge ?? old?.maxAgeMs,
    maxVersions: maxVersions ?? old?.maxVersions,
    maxChanges: maxChanges ?? old?.maxChanges,
  };
}

/** Said before anything is removed, since a limit on versions counts those that no reader would notice. */
async function tellCost(history: History, site: Retained, { maxVersions, dryRun }: RetentionFlags): Promise<void> {
  if (!site.retention?.maxVersions) return;
  if (site.retention.maxChanges) {
    if (!maxVersions) tell('The limit on versions holds too. To lift it, run --keep-all first.');
    return;
  }
  const { changes, displaced } = await history.retain(site, { dryRun: true, onFailure() {} });
  const cost = `${dryRun ? 'would remove' : 'is about to remove'} ${counted(changes, 'change')} for good`;
  const why = displaced > 0 ? `, ${displaced.toLocaleString('en')} of them to keep versions that are no change` : '';
  if (changes > 0) tell(`The limit ${cost}${why}.`);
  if (maxVersions || displaced > 0)
    tell(
      '--max-versions counts every version, so ignored noise can push out real changes. --max-changes counts only changes.',
    );
}

/** The site with its new limits or, for imported pages, which have no site to keep limits in, just those pages. */
async function named(history: History, typed: string, flags: RetentionFlags): Promise<Retained> {
  const { sites, pages } = history;
  try {
    const old = await sites.resolve(typed);
    const site = { ...old, retention: edited(old.retention, flags) };
    for (const note of await sites.overlaps([site])) tell(note);
    await tellCost(history, site, flags);
    if (!flags.dryRun) await sites.save([site]);
    return site;
  } catch (error) {
    const retention = edited(undefined, flags);
    if (!(error instanceof WebtableError && error.code === 'NOT_FOUND' && retention)) throw error;
    for await (const { key } of pages.visited(typed)) {
      if (await sites.ownerOf(key)) continue;
      tell(
        `No stored site has the seed ${typed}, so the limits apply just this once, to pages that belong to no site.`,
      );
      const unowned = { areas: rangesUnder(typed), retention };
      await tellCost(history, unowned, flags);
      return unowned;
    }
    throw error;
  }
}

function retention(typed: string | undefined, flags: RetentionFlags): Promise<void> {
  const { db, json, dryRun = false, maxAge, maxVersions, maxChanges, keepAll } = flags;
  if (typed === undefined && (maxAge || maxVersions || maxChanges || keepAll))
    throw invalid('Name the site whose retention to set; "webtable sites" lists them.');
  return (dryRun ? reading : editing)(db, async (history) => {
    const sites = typed === undefined ? await history.sites.list() : [await named(history, typed, flags)];
    if (sites.length === 0) tell('No site is stored, so everything is kept.');
    for (const site of sites) {
      const { seed = typed, retention } = site;
      const removed = await history.retain(site, { dryRun, onFailure });
      const told = `${dryRun ? 'Would remove' : 'Removed'} ${counted(removed.versions, 'version')} of ${counted(removed.pages, 'page')}.`;
      const line = `${seed} ${dryRun ? 'would keep' : 'keeps'} ${describe(retention)}.${retention ? ` ${told}` : ''}`;
      await emit(json, { seed, ...retention, ...removed, dryRun }, line);
    }
  });
}

export function addRetentionCommand(program: Command): void {
  addCommand(
    program,
    'retention [seed]',
    "set how much of a site's past is kept, and remove for good what is beyond that; without a seed, apply every site's limits",
    'retention example.org --max-changes 20',
    'retention example.org --max-age 365d --dry-run',
    'retention example.org --keep-all',
  )
    .option('--max-changes <n>', 'keep this many changes of each page, and its newest version', wholeNumber(1))
    .option('--max-age <age>', 'keep what is needed to show any moment of this period, such as 90d', parsed(parseAgeMs))
    .option('--max-versions <n>', 'keep at most this many versions of each page, changes or not', wholeNumber(1))
    .addOption(new Option('--keep-all', 'remove the limits').conflicts(['maxAge', 'maxVersions', 'maxChanges']))
    .option('--dry-run', 'count what would go, and change nothing')
    .action(retention);
}
