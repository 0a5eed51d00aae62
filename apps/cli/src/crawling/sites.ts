import { type StoredSettings, shownSite } from '@webtable/crawler/settings';
import { formatAge, formatTime } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { editing, reading } from '../database.ts';
import { onFailure } from '../terminal/failure.ts';
import { counted, emit, tell } from '../terminal/output.ts';

function sites({ db, json }: CommonOptions): Promise<void> {
  return reading(db, async (history) => {
    for (const site of await history.sites.list<StoredSettings>()) {
      const { seed, rules, retention, addedAt, crawledAt, ...settings } = shownSite(site);
      const crawled = crawledAt === undefined ? undefined : formatTime(crawledAt);
      const shown = Object.entries({ ...settings, ...rules, ...retention }).flatMap(([name, value]) => {
        if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
        const flag = name.replace(/Ms$/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
        return [
          `${flag}=${name.endsWith('Ms') && value ? formatAge(value as number) : typeof value === 'object' ? JSON.stringify(value) : value}`,
        ];
      });
      await emit(
        json,
        { seed, added: formatTime(addedAt), crawled: crawled ?? null, ...settings, rules, retention },
        `${(crawled ?? 'not finished').padEnd(24)}  ${seed}  ${shown.join(' ')}`,
      );
    }
  });
}

function forgetSite(typed: string, { db, json, purge }: CommonOptions & { purge?: boolean }): Promise<void> {
  return editing(db, async (history) => {
    const { forget } = await import('@webtable/crawler');
    const { areas } = await history.sites.resolve(typed);
    const result = await forget(history, typed, { purge, onFailure });
    const left = purge && (await history.pages.visited(areas, { limit: 1 }).toArray())[0];
    const owner = left && (await history.sites.ownerOf(left.key));
    if (owner) tell(`The pages of ${owner.seed} stay, since that site is still stored.`);
    await emit(
      json,
      result,
      `Forgot ${result.seed}${purge ? `, and removed ${counted(result.purged, 'page')}.` : ', and kept its pages.'}`,
    );
  });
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
    .option('--purge', 'remove its pages too, with all their versions')
    .action(forgetSite);
}
