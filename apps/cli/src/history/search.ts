import { formatTime, type Hit } from '@webtable/history';
import { SEARCH_COLUMNS, withIsoTime } from '@webtable/service/views';
import type { Command } from 'commander';
import { addCommand, atOption, type CommonOptions, wholeNumber } from '../command.ts';
import { reading } from '../database.ts';
import { counted, print, printable, tell, write } from '../terminal/output.ts';
import { csvOption, startCsv } from './lists.ts';

interface SearchFlags extends CommonOptions {
  readonly at?: number;
  readonly site?: string;
  readonly ever?: boolean;
  readonly limit: number;
  readonly csv?: boolean;
}

/** How many results are held at once. */
const BATCH = 1000;

function emphasised({ snippet, marks }: Hit): string {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return printable(snippet);
  const edges = [0, ...marks.flat()];
  return edges
    .map((start, index) => printable(snippet.slice(start, edges[index + 1])))
    .map((part, index) => (index % 2 ? `\x1b[1m${part}\x1b[0m` : part))
    .join('');
}

async function printHit(hit: Hit): Promise<void> {
  const { url, title, snippet, anchorText, presence } = hit;
  await print(`${url}  ${title}`.trimEnd());
  if (snippet) await write(`  ${emphasised(hit)}\n`);
  if (anchorText) await print(`  Linked to as "${anchorText}".`);
  for (const [index, { appearedAt, vanishedAt }] of presence.entries()) {
    const vanished = vanishedAt === undefined ? '' : `, vanished ${formatTime(vanishedAt)}`;
    await print(`  ${index === 0 ? 'Appeared' : 'Back'} ${formatTime(appearedAt)}${vanished}.`);
  }
  await print('');
}

function search(words: string[], { db, json, csv, at, site, ever, limit }: SearchFlags): Promise<void> {
  return reading(db, async (history) => {
    const page = (cursor: string | undefined, shown: number) =>
      history.search(words.join(' '), { under: site, at, ever, cursor, limit: Math.min(BATCH, limit - shown) });
    let results = await page(undefined, 0);
    const { total, pending, outdated } = results;
    const printRow = csv && (await startCsv(SEARCH_COLUMNS));
    for (let shown = 0; ; results = await page(results.cursor, shown)) {
      for (const hit of results.items)
        await (printRow ? printRow(hit) : json ? print(JSON.stringify(hit, withIsoTime)) : printHit(hit));
      shown += BATCH;
      if (!results.cursor || shown >= limit) break;
    }
    if (pending) tell('Some pages are not indexed yet. Unless a crawl is running, run "webtable reindex --pending".');
    if (outdated)
      tell(
        'An earlier release built this index, so C++, Turkish and Korean may match wrongly until "webtable reindex".',
      );
    if (total > limit) tell(`${counted(total, 'page')} match; --limit shows more than ${limit}.`);
    else if (total === 0 && !json && !csv)
      tell(`No page matches${ever ? '' : '; --ever also looks in text that has since vanished'}.`);
  });
}

export function addSearchCommand(program: Command): void {
  addCommand(
    program,
    'search <words...>',
    'find the pages that have all of the words and "phrases", best first',
    'search refund policy --site example.org',
    `search '"never sell" -draft' --at 2021`,
    `search '"never sell" -site:example.org' --ever`,
  )
    .addOption(atOption())
    .option('--site <url>', 'only under a URL or a domain')
    .option('--ever', 'also find text that has since vanished')
    .option('--limit <n>', 'at most this many', wholeNumber(1), 20)
    .addOption(csvOption())
    .action(search);
}
