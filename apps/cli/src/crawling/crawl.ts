import { invalid } from '@webtable/content/input';
import type { Command } from 'commander';
import { addCommand } from '../command.ts';
import { addCrawlFlags, type CrawlFlags } from './flags.ts';

export function addCrawlCommand(program: Command): void {
  const command = addCommand(
    program,
    'crawl [url...]',
    'crawl from seeds, or with none, every stored site; run again, it resumes if it was cut off and otherwise revisits',
    'crawl https://example.org/docs/',
    'crawl example.org/terms --scope page --only main --every 6h',
    'crawl --seeds sites.csv --max-depth 2 --serve',
  );
  addCrawlFlags(command).action(async (urls: string[], flags: CrawlFlags) => {
    const idle = ['port', 'host', 'token'].find((name) => command.getOptionValueSource(name) === 'cli');
    if (idle && !flags.serve) throw invalid(`--${idle} is for the dashboard, so it needs --serve.`);
    await (await import('./run.ts')).runCrawl(urls, flags);
  });
}
