import { formatAge } from '@webtable/content/input';
import { type StoredSettings, shownSite } from '@webtable/crawler/settings';
import { formatTime } from '@webtable/history';
import { readAhead } from '@webtable/history/cluster';
import { seedProblem } from '@webtable/service/views';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { reading, runCommand } from '../database.ts';
import { describeRules } from '../history/rules.ts';
import { counted, emit, tell } from '../terminal/output.ts';

function sites({ db, json }: CommonOptions): Promise<void> {
  return reading(db, async (history) => {
    const stored = await history.sites.list<StoredSettings>();
    for await (const [site, problem] of readAhead(history.db, stored, (site) => seedProblem(history, site))) {
      const { seed, rules, retention, addedAt, crawledAt, ...settings } = shownSite(site);
      const crawled = crawledAt === undefined ? undefined : formatTime(crawledAt);
      const shown = Object.entries({ ...settings, ...rules, ...retention }).flatMap(([name, value]) => {
        if (value === undefined || (typeof value === 'object' && Object.keys(value).length === 0)) return [];
        const flag = name.replace(/Ms$/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
        return [
          `${flag}=${name.endsWith('Ms') && value ? formatAge(value as number) : typeof value === 'object' ? JSON.stringify(value) : value}`,
        ];
      });
      await emit(
        json,
        { seed, added: formatTime(addedAt), crawled: crawled ?? null, problem, ...settings, rules, retention },
        `${(problem ? 'failed' : (crawled ?? 'not finished')).padEnd(24)}  ${seed}  ${shown.join(' ')}${problem ? `  (${problem})` : ''}`,
      );
    }
    for (const { host, rules } of await history.sites.listHostRules())
      tell(`The whole of ${host} has ${describeRules(rules)}`);
  });
}

async function forgetSite(site: string, { db, json, purge }: CommonOptions & { purge?: boolean }): Promise<void> {
  const result = await runCommand(db, 'forget', { site, purge });
  const pages = purge ? `removed ${counted(result.purged, 'page')}` : 'kept its pages';
  await emit(json, result, `Forgot ${result.seed}, and ${pages}.`);
}

export function addSiteCommands(program: Command): void {
  addCommand(
    program,
    'sites',
    'list the stored sites, each a seed with its last crawl and its settings',
    'sites',
  ).action(sites);
  addCommand(
    program,
    'forget <url>',
    'remove a stored site, so that it is crawled no more',
    'forget https://example.org/ --purge',
  )
    .option('--purge', 'remove its pages too, and the assets that no other page uses')
    .action(forgetSite);
}
