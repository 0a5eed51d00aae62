import type { Rules } from '@webtable/history';
import { checkRules, formatFields, hasRules, parseFields, uniteRules } from '@webtable/history/sites';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, repeated } from '../command.ts';
import { runCommand } from '../database.ts';
import { emit, print } from '../terminal/output.ts';

const FLAGS = {
  ignore: '--ignore',
  only: '--only',
  ignoreText: '--ignore-text',
  fields: '--field',
  dropParams: '--drop-param',
  keepParams: '--keep-param',
} as const;

export type RuleFlags = Readonly<
  Partial<Record<'ignore' | 'only' | 'ignoreText' | 'field' | 'dropParam' | 'keepParam', string[]>>
>;

/** Only the kinds of rule that the flags give. */
export function rulesOf({ ignore, only, ignoreText, field, dropParam, keepParam }: RuleFlags): Rules {
  const lists = Object.entries({ ignore, only, ignoreText, dropParams: dropParam, keepParams: keepParam });
  return {
    ...Object.fromEntries(lists.flatMap(([name, list]) => (list ? [[name, list.filter(Boolean)]] : []))),
    ...(field && { fields: parseFields(field.filter(Boolean)) }),
  };
}

export function addRuleFlags(command: Command): Command {
  const checked = (rulesWith: (text: string) => Rules) =>
    repeated((text) => {
      if (text) checkRules(rulesWith(text));
      return text;
    });
  const selectors = checked((text) => ({ ignore: [text] }));
  return command
    .option('--ignore <selector>', 'a part of each page whose changes do not count; $… is a JSONPath', selectors)
    .option('--only <selector>', 'the only parts whose changes count', selectors)
    .option(
      '--ignore-text <regex>',
      'text whose changes do not count',
      checked((text) => ({ ignoreText: [text] })),
    )
    .option(
      '--field <name=selector>',
      'a value to follow over time; `webtable values` lists it',
      checked((text) => ({ fields: parseFields([text]) })),
    )
    .option('--drop-param <name>', 'a parameter to drop from links, besides the usual tracking ones', repeated())
    .option('--keep-param <name>', "a usual one to keep; '*' keeps them all", repeated());
}

/** Quoted so that it can be given to a shell again. */
const quoted = (text: string): string =>
  /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : JSON.stringify(text);

export function describeRules(rules: Rules): string {
  const lists = { ...rules, fields: formatFields(rules.fields) };
  const flags = Object.entries(FLAGS).flatMap(([list, flag]) =>
    (lists[list as keyof Rules] ?? []).map((each) => `${flag} ${quoted(each)}`),
  );
  return flags.join(' ') || 'no rules';
}

async function rules(site: string, flags: CommonOptions & RuleFlags & { wholeHost?: boolean }): Promise<void> {
  const given = rulesOf(flags);
  const edit = { site, rules: Object.keys(given).length > 0 ? given : undefined, wholeHost: flags.wholeHost };
  const { seed, rules: stored, host, others = [] } = await runCommand(flags.db, 'editSite', edit);
  const name = host ? `The whole of ${host}` : seed;
  const own = others.find((other) => host && other.name === seed)?.rules;
  const all = own && hasRules(own) ? uniteRules([own, stored]) : stored;
  await emit(flags.json, { seed, host, ...all }, `${name} has ${describeRules(stored)}`);
  if (!flags.json)
    for (const other of others.filter((each) => hasRules(each.rules)))
      await print(`${host ? other.name : `The whole of ${other.name}`} also has ${describeRules(other.rules)}`);
}

export function addRulesCommand(program: Command): void {
  addRuleFlags(
    addCommand(
      program,
      'rules <site>',
      "show or set what counts as a change on a stored site or a host, without crawling; each flag replaces its own list, and '' empties it",
      "rules example.org --ignore '#clock' --ignore .advert",
      "rules example.org --ignore-text 'Build \\w+' --field price=.price",
      "rules example.org --ignore ''",
    ),
  )
    .option('--whole-host', 'for every page of the host, whichever sites lie on it now or later')
    .action(rules);
}
