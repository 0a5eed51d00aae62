// Finds the rules that match nothing, since they would otherwise do nothing without a word.
import { analyserName, essence, isJsonPath, type Rules, type Source, summariseOnAnyThread } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { parseAddress, quote } from '@webtable/content/input';
import { normaliseUrl, pageKey } from '@webtable/engine/web';
import { type Area, type History, isAsset, isLostBody, type Version } from '@webtable/history';
import { selectorsOf } from '@webtable/history/sites';

/** A version knows which of its own rules' selectors it lacks. For a pattern or a new selector, its body must be read. */
const MAX_VERSIONS = 20_000;
const MAX_BODIES = 100;

const fits = (selector: string, { kind }: Version): boolean => kind === (isJsonPath(selector) ? 'text' : 'html');

/** Text of another type may be JSON too, but only its body can tell. */
const isTyped = ({ kind, type }: Version): boolean => kind === 'html' || /[/+]json$/.test(essence(type));

/** The newest version of each page, and then the older ones. */
async function* versionsUnder({ pages }: History, areas: readonly Area[]): AsyncGenerator<[string, Version]> {
  for await (const { url } of pages.visited(areas)) {
    const version = await pages.version(url);
    if (version) yield [url, version];
  }
  for await (const { url, versions } of pages.visited(areas)) {
    let isNewest = true;
    if (versions > 1)
      for await (const version of pages.versions(url)) {
        if (!isNewest) yield [url, version];
        isNewest = false;
      }
  }
}

/** The rules that have not been seen to match, each with the number of versions that it was tried on. */
class Trial {
  readonly selectors: Map<string, number>;
  readonly patterns: Map<string, number>;
  /** Set once a version has been passed over. */
  isPartial = false;
  #bodies = 0;

  constructor(rules: Rules) {
    this.selectors = new Map(selectorsOf(rules).map((selector) => [selector, 0]));
    this.patterns = new Map(rules.ignoreText?.map((pattern) => [pattern, 0]));
  }

  get isOver(): boolean {
    return this.selectors.size + this.patterns.size === 0;
  }

  async add(history: History, url: string, version: Version): Promise<void> {
    const rules = await history.sites.rulesFor(pageKey(url));
    const known = version.analyser === analyserName(rules) && isTyped(version) ? selectorsOf(rules) : [];
    const wanted = [...this.selectors.keys()].filter((selector) => fits(selector, version));
    const unknown = wanted.filter((selector) => !known.includes(selector));
    for (const selector of wanted)
      if (known.includes(selector)) note(this.selectors, selector, !version.unmatched?.includes(selector));
    if (unknown.length + this.patterns.size === 0) return;
    if (this.#bodies++ >= MAX_BODIES) this.isPartial = true;
    else await this.#read(await history.pages.source(url, version), unknown);
  }

  async #read(source: Source, selectors: readonly string[]): Promise<void> {
    const asFields = { fields: Object.fromEntries(selectors.entries()) };
    const { fields = {} } = selectors.length > 0 ? await summariseOnAnyThread(source, asFields) : {};
    for (const [index, selector] of selectors.entries()) note(this.selectors, selector, index in fields);
    if (this.patterns.size === 0) return;
    const { text } = await summariseOnAnyThread(source, {});
    for (const pattern of [...this.patterns.keys()]) {
      const left = await summariseOnAnyThread(source, { ignoreText: [pattern] });
      note(this.patterns, pattern, Buffer.compare(text, left.text) !== 0);
    }
  }
}

function note(tries: Map<string, number>, rule: string, matches: boolean): void {
  if (matches) tries.delete(rule);
  else tries.set(rule, (tries.get(rule) ?? 0) + 1);
}

/** A sentence for each selector or pattern, saved or not, that matches nothing on the pages stored in some areas. */
export async function unmatchedNotes(history: History, areas: readonly Area[], rules: Rules): Promise<string[]> {
  const trial = new Trial(rules);
  if (trial.isOver) return [];
  let versions = 0;
  for await (const [url, version] of versionsUnder(history, areas)) {
    if (!isSuccess(version.status) || isAsset(version)) continue;
    await trial.add(history, url, version).catch((error: unknown) => {
      if (!isLostBody(error)) throw error;
    });
    trial.isPartial ||= ++versions >= MAX_VERSIONS;
    if (trial.isOver || versions >= MAX_VERSIONS) break;
  }
  if (versions === 0) return [];
  const where = (tries: number): string =>
    trial.isPartial ? `the ${tries.toLocaleString('en')} stored versions that were tried` : 'any stored page';
  const selectorNote = ([selector, tries]: [string, number]): string => {
    const fields = Object.entries(rules.fields ?? {}).flatMap(([name, each]) => (each === selector ? [name] : []));
    const named = `The selector ${quote(selector)}${fields.length > 0 ? ` of the field ${fields.join(' and ')}` : ''}`;
    const cause =
      tries > 0 || trial.isPartial
        ? ` on ${where(tries)}`
        : `, because it is for ${isJsonPath(selector) ? 'JSON' : 'HTML'} and none is stored`;
    const effect = rules.only?.includes(selector) ? ' Changes to the text that it was meant for go unnoticed.' : '';
    return `${named} matches nothing${cause}.${effect}`;
  };
  return [
    ...Array.from(trial.selectors, selectorNote),
    ...Array.from(trial.patterns, ([pattern, tries]) => `The pattern /${pattern}/ matches nothing on ${where(tries)}.`),
  ];
}

/** The notes for the rules that a crawl was given with its seeds. */
export async function unmatchedAfterCrawl(
  history: History,
  { seeds = [], rules = {} }: { readonly seeds?: readonly string[]; readonly rules?: Rules },
): Promise<string[]> {
  if (new Trial(rules).isOver) return [];
  const areas: Area[] = [];
  for (const seed of seeds)
    areas.push(...((await history.sites.get(normaliseUrl(parseAddress(seed).url)))?.areas ?? []));
  return areas.length > 0 ? unmatchedNotes(history, areas, rules) : [];
}
