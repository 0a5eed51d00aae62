import { formatAge, invalid, parseAgeMs } from '@webtable/content/input';
import type { Retention } from '@webtable/history';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, parsed, wholeNumber } from '../command.ts';
import { runCommand } from '../database.ts';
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

async function retention(site: string | undefined, flags: RetentionFlags): Promise<void> {
  const { db, json, dryRun = false, maxAge: maxAgeMs, maxVersions, maxChanges, keepAll } = flags;
  const given = Object.entries({ maxAgeMs, maxVersions, maxChanges }).filter(([, value]) => value);
  const limits = keepAll ? null : given.length > 0 ? Object.fromEntries(given) : undefined;
  if (site === undefined && limits !== undefined)
    throw invalid('Name the site whose retention to set; "webtable sites" lists them.');
  const results = await runCommand(db, 'retention', { site, retention: limits, dryRun });
  if (results.length === 0) tell('No site is stored, so everything is kept.');
  for (const { seed, retention: kept, ...removed } of results) {
    const told = `${dryRun ? 'Would remove' : 'Removed'} ${counted(removed.versions, 'version')} of ${counted(removed.pages, 'page')}.`;
    const line = `${seed} ${dryRun ? 'would keep' : 'keeps'} ${describe(kept)}.${kept ? ` ${told}` : ''}`;
    await emit(json, { seed, ...kept, ...removed, dryRun }, line);
  }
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
