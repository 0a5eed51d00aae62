import { readAddress } from '@webtable/content/input';
import { pageKey } from '@webtable/engine/web';
import { type Area, type ErasurePlan, type History, PAGES_TABLE, type WorkOptions } from '@webtable/history';
import { inAreas } from '@webtable/history/sites';
import { listWorkers } from './cluster/worker-registry.ts';
import type { Problem } from './events.ts';
import { forget } from './forget.ts';
import type { Item } from './frontier/item.ts';
import { Job } from './frontier/job.ts';
import { type CrawlTables, openCrawlTables } from './frontier/tables.ts';
import { RunningCrawls } from './running.ts';
import { listRuns, type Run, saveRun } from './runs.ts';
import { editSites } from './sites/edit.ts';

export interface EraseOptions extends WorkOptions {
  /** Called if a crawl is under way, since that keeps the URLs that it has met until it ends. */
  readonly onWarning?: (message: string) => void;
}

/** Whether a URL, or a sentence with URLs and hosts in it, names something that is erased. */
function mentions({ kind, areas }: ErasurePlan, text: string): boolean {
  return text.split(/\s+/).some((word) =>
    [word, word.replace(/^["(]+|[").,:;]+$/g, '')].some((each) => {
      const address = readAddress(each);
      return address && (address.hasScheme || kind === 'domain') && inAreas(areas, pageKey(address.url));
    }),
  );
}

function runWithout(run: Run, plan: ErasurePlan): Run {
  const texts = <T extends readonly string[] | undefined>(list: T) =>
    list?.filter((text) => !mentions(plan, text)) as T;
  const problems = <T extends readonly Problem[] | undefined>(list: T) =>
    list?.filter(({ url, message }) => !mentions(plan, `${url} ${message}`)) as T;
  const { summary } = run;
  return {
    ...run,
    seeds: texts(run.seeds),
    errors: problems(run.errors),
    warnings: texts(run.warnings),
    summary: summary && {
      ...summary,
      failedSeeds: texts(summary.failedSeeds),
      seedErrors: problems(summary.seedErrors),
      goneSeeds: problems(summary.goneSeeds),
      tooLarge: texts(summary.tooLarge),
      deadHosts: texts(summary.deadHosts),
      drawProblems: problems(summary.drawProblems),
      needScripts: texts(summary.needScripts),
    },
  };
}

async function eraseFromJob({ frontier }: CrawlTables, { prefix }: Job, areas: readonly Area[]): Promise<void> {
  for (const area of areas)
    await frontier.deleteRows(
      'prefix' in area ? { prefix: prefix + area.prefix } : { from: prefix + area.from, to: prefix + area.to },
    );
  const isErased = ({ url, via = [] }: Item): boolean => [url, ...via].some((each) => inAreas(areas, pageKey(each)));
  for await (const row of frontier.keys({ prefix, families: ['queue', 'inbox'] })) {
    for await (const { qualifier, value } of frontier.columns(row, 'queue'))
      if (isErased(value)) await frontier.mutate(row, { delete: { family: 'queue', qualifier } });
    for await (const { qualifier, value } of frontier.columns(row, 'inbox'))
      if (isErased(value)) await frontier.mutate(row, { delete: { family: 'inbox', qualifier } });
  }
}

/** Resolves to whether any crawl is under way. Its frontier is left to it, since it also holds its queues in memory. */
function eraseFromFrontier(history: History, tables: CrawlTables, areas: readonly Area[]): Promise<boolean> {
  // No crawl begins in this process meanwhile.
  return editSites(history, async () => {
    const underWay = RunningCrawls.of(history).names();
    for (const { crawl } of await listWorkers(history.db)) underWay.add(crawl);
    for await (const job of Job.unfinished(tables)) if (!underWay.has(job.name)) await eraseFromJob(tables, job, areas);
    return underWay.size > 0;
  });
}

/**
 * Removes a page or a domain from every table and file, and keeps it out of later crawls and imports until
 * `history.erasures.undo`. A domain's sites are forgotten. Links to it from other pages stay. If it is cut off, call it again.
 *
 * @example
 * await erase(history, await history.erasures.plan('https://example.org/private'));
 */
export async function erase(
  history: History,
  plan: ErasurePlan,
  { onWarning, ...options }: EraseOptions = {},
): Promise<void> {
  const { db, erasures, sites } = history;
  await erasures.keepOut(plan);
  if (plan.kind === 'domain')
    for (const seed of plan.seeds) if (await sites.get(seed)) await forget(history, seed, options);
  await erasures.remove(plan, options);

  const tables = await openCrawlTables(db);
  for (const area of plan.areas)
    await Promise.all([tables.verdicts.deleteRows(area), tables.rendering.deleteRows(area)]);
  if (await eraseFromFrontier(history, tables, plan.areas))
    onWarning?.(
      'A crawl is under way, and its queue and its record may still name the URL. Erase it again when that has ended.',
    );
  for (const run of (await listRuns(db)).items) {
    const cleared = runWithout(run, plan);
    if (JSON.stringify(cleared) !== JSON.stringify(run)) await saveRun(db, cleared);
  }
  // Deleted cells stay in the log and in the sorted files until those are written again.
  for (const { name } of await db.tables()) {
    options.signal?.throwIfAborted();
    if (`${name}.`.startsWith(`${PAGES_TABLE}.`)) await db.compact(name, { quick: true });
  }
}
