import { jsonPathOfLine } from '@webtable/content';
import { pageKey } from '@webtable/engine/web';
import type { History, Version } from '@webtable/history';
import { proposePattern } from './propose-pattern.ts';

export const RULE_KINDS = ['ignore', 'ignoreText'] as const;

export interface Rule {
  readonly kind: (typeof RULE_KINDS)[number];
  readonly rule: string;
}

/** One side of a changed line: its version, and the start of its text there if it has any. */
export interface Side {
  readonly version: Version | undefined;
  readonly start: string | undefined;
}

/** Rules that would hide changes like that of one line, the narrowest first. There are none if the line is not found. */
export async function proposeRules({ pages, sites }: History, url: string, sides: readonly Side[]): Promise<Rule[]> {
  const texts: (readonly string[])[] = [];
  for (const { version } of sides) texts.push(version ? (await pages.read(url, version)).lines : []);
  const [old, now] = sides.map(({ start }, side) => {
    const fitting = start ? (texts[side]?.filter((line) => line.startsWith(start)) ?? []) : [];
    const unchanged = new Set(texts[1 - side]);
    return fitting.find((line) => line === start) ?? fitting.find((line) => !unchanged.has(line)) ?? fitting[0];
  });
  const [text, version] = now === undefined ? [old, sides[0]?.version] : [now, sides[1]?.version];
  if (text === undefined || !version) return [];
  const as = (kind: Rule['kind'], rule: string | undefined): Rule[] => (rule ? [{ kind, rule }] : []);
  const path = version.kind === 'html' ? undefined : jsonPathOfLine(text);
  if (path) return as('ignore', path);
  const pattern = as('ignoreText', old && now && proposePattern(old, now));
  if (version.kind !== 'html') return pattern;

  const { readPlacedPage } = await import('@webtable/content/html');
  const { selectorAround, selectorWithin } = await import('./propose-selector.ts');
  const source = await pages.source(url, version);
  const page = readPlacedPage(source, await sites.rulesFor(pageKey(url)));
  const line = page.lines.find((each) => each.text === text);
  return [
    ...as('ignore', line && old && now && selectorWithin(page, line, old)),
    ...pattern,
    ...as('ignore', line && selectorAround(page, line)),
  ];
}
