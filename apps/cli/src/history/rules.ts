import { checkSelector } from '@webtable/content';
import type { Rules } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, repeated } from '../command.ts';
import { runCommand } from '../database.ts';
import { emit } from '../terminal/output.ts';

const LISTS = { ignore: 'ignore', only: 'only', dropParam: 'dropParams', keepParam: 'keepParams' } as const;

type Flag = keyof typeof LISTS;
type RuleFlags = CommonOptions & Partial<Record<Flag, string[]>>;

function describe(rules: Rules): string {
  const flags = Object.entries(LISTS).flatMap(([flag, list]) =>
    (rules[list] ?? []).map((each) => `--${flag.replace('Param', '-param')} ${JSON.stringify(each)}`),
  );
  return flags.join(' ') || 'no rules';
}

async function rules(site: string, flags: RuleFlags): Promise<void> {
  const given = Object.entries(LISTS).flatMap(([flag, list]) => {
    const values = flags[flag as Flag];
    return values ? [[list, values.filter(Boolean)] as const] : [];
  });
  const edit = { site, rules: given.length > 0 ? Object.fromEntries(given) : undefined };
  const { seed, rules: stored } = await runCommand(flags.db, 'editSite', edit);
  await emit(flags.json, { seed, ...stored }, `${seed} has ${describe(stored)}`);
}

export function addRulesCommand(program: Command): void {
  const selectors = repeated((text) => {
    if (text) checkSelector(text);
    return text;
  });
  addCommand(
    program,
    'rules <site>',
    "show or set what counts as a change on a stored site or an imported host, without crawling; '' empties a list",
    "rules example.org --ignore '#clock' --ignore .advert",
    "rules example.org --ignore ''",
  )
    .option('--ignore <selector>', 'a part of each page whose changes do not count', selectors)
    .option('--only <selector>', 'the only parts whose changes count', selectors)
    .option('--drop-param <name>', 'a parameter to drop from links, besides the usual tracking ones', repeated())
    .option('--keep-param <name>', "a usual one to keep; '*' keeps them all", repeated())
    .action(rules);
}
