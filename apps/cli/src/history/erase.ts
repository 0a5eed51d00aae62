import { createInterface } from 'node:readline/promises';
import { invalid } from '@webtable/content/input';
import { type ErasurePlan, formatTime } from '@webtable/history';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { reading, runCommand } from '../database.ts';
import { counted, emit, tell } from '../terminal/output.ts';

interface EraseFlags extends CommonOptions {
  readonly yes?: boolean;
  readonly list?: boolean;
  readonly undo?: boolean;
}

const amountOf = ({ pages, versions }: ErasurePlan): string =>
  `${counted(pages, 'page')} with ${counted(versions, 'version')}`;

function list({ db, json }: EraseFlags): Promise<void> {
  return reading(db, async (history) => {
    const erasures = await history.erasures.list();
    if (erasures.length === 0) tell('Nothing has been erased.');
    for (const { target, kind, erasedAt } of erasures) {
      const time = formatTime(erasedAt);
      await emit(json, { target, kind, time }, `${time}  ${kind.padEnd(6)}  ${target}`);
    }
  });
}

async function undo(typed: string, { db, json }: EraseFlags): Promise<void> {
  const { target, kind } = await runCommand(db, 'undoErase', { target: typed });
  await emit(
    json,
    { target, kind },
    `${target} can be crawled and imported again. What was erased does not come back.`,
  );
}

async function confirmed(plan: ErasurePlan): Promise<boolean> {
  const { target, kind, pages, urls, seeds, similar } = plan;
  if (pages === 0) tell(`Nothing is stored of ${target}. This keeps it out of later crawls and imports.`);
  else tell(`This removes ${amountOf(plan)} for good, and keeps ${target} out of later crawls and imports:`);
  for (const url of urls) tell(`  ${url}`);
  if (pages > urls.length) tell(`  and ${(pages - urls.length).toLocaleString('en')} more`);
  if (kind === 'domain') for (const seed of seeds) tell(`The site ${seed} is forgotten, with its schedule and rules.`);
  if (similar.length > 0) tell(`These similar URLs are stored, and would stay: ${similar.join(' ')}`);
  if (!process.stdin.isTTY)
    throw invalid('Nothing was erased, because there is no terminal to ask at. To go ahead, add --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D close it without an answer.
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question('Erase it? [y/N] ').then(resolve, () => resolve(''));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function erase(typed: string, { db, json, yes }: EraseFlags): Promise<void> {
  if (!yes && !(await confirmed(await runCommand(db, 'erase', { target: typed, dryRun: true })))) {
    tell('Nothing was erased.');
    process.exitCode = 1;
    return;
  }
  const plan = await runCommand(db, 'erase', { target: typed });
  const { target, kind, pages, versions, seeds, similar } = plan;
  const forgotten = kind === 'domain' ? seeds : [];
  const done = pages > 0 ? `Erased ${target}: ${amountOf(plan)}.` : `Nothing was stored of ${target}.`;
  await emit(
    json,
    { target, kind, pages, versions, forgotten, similar },
    `${done} It is kept out until you run erase --undo.`,
  );
  for (const seed of seeds)
    tell(
      kind === 'domain'
        ? `Forgot the site ${seed}.`
        : `The site ${seed} stays, with this URL as its seed. "webtable forget" removes it.`,
    );
  if (similar.length > 0) tell(`These similar URLs are still stored: ${similar.join(' ')}`);
  tell(
    `What stays: its ${kind === 'page' ? 'URL' : 'name'} in erase --list, what other pages say of it and their links to it, images and files ${kind === 'page' ? 'at other URLs' : 'on other domains'}, and backups, exports and alerts that were made before.`,
  );
}

export function addEraseCommand(program: Command): void {
  addCommand(
    program,
    'erase [url-or-domain]',
    'remove a page, or a domain with its subdomains, from every table and file, and keep it out of later crawls and imports',
    'erase https://example.org/private',
    'erase example.org --yes',
    'erase example.org --undo',
  )
    .option('-y, --yes', 'do not ask first')
    .addOption(new Option('--list', 'list what is kept out').conflicts(['undo', 'yes']))
    .option('--undo', 'let it be crawled and imported again; what was erased does not come back')
    .action((typed: string | undefined, flags: EraseFlags) => {
      if (flags.list && typed !== undefined) throw invalid('--list shows all that is kept out, so it takes no URL.');
      if (flags.list) return list(flags);
      if (typed === undefined) throw invalid('Name the URL or the domain. --list shows what has been erased.');
      return (flags.undo ? undo : erase)(typed, flags);
    });
}
