// Runs CSS selectors with cheerio. It answers `a ~ b`, `:has()` and whatever follows jQuery's `:first` or `:gt()` with a
// search for each element, so those parts are worked out beforehand, each in one pass, and given to it as sets.
import { load } from 'cheerio/slim';
import { isTraversal, parse, type Selector, SelectorType, stringify } from 'css-what';
import { type AnyNode, type Document, type Element, isTag } from 'domhandler';
import { invalid, quote } from '../input/errors.ts';
import { positionPseudos } from './positions.ts';

const JQUERY_POSITION = /^(?:first|last|eq|gt|nth|lt|even|odd)$/;

const argumentsOf = (token: Selector): Selector[][] =>
  token.type === SelectorType.Pseudo && Array.isArray(token.data) ? token.data : [];

/** Whether it picks from the list of matches so far, where any other part tests one element. */
const isPositional = (token: Selector): boolean =>
  token.type === SelectorType.Pseudo &&
  (JQUERY_POSITION.test(token.name) || (token.name === 'not' && argumentsOf(token).flat().some(isPositional)));

/** Classes and ids are made tests of attributes, since `stringify` does not escape a name such as `.w-1/2`. */
function parseSelector(selector: string): Selector[][] {
  const alternatives = parse(selector);
  const unvisited = alternatives.flat();
  for (const token of unvisited) {
    if (token.type === SelectorType.Attribute && token.ignoreCase === 'quirks') token.ignoreCase = null;
    unvisited.push(...argumentsOf(token).flat());
  }
  return alternatives;
}

/** The elements that are one step, or any number of steps, from any of the given ones. */
function reached(from: Iterable<Element>, step: 'parent' | 'prev' | 'next', repeats: boolean): Set<Element> {
  const found = new Set<Element>();
  for (const start of from)
    for (let node: AnyNode | null = start[step]; node; node = node[step]) {
      if (!isTag(node)) continue;
      if (found.has(node)) break;
      found.add(node);
      if (!repeats) break;
    }
  return found;
}

class Search {
  readonly #sets: ReadonlySet<Element>[] = [];
  readonly #find: (selector: string) => Element[];

  constructor(document: Document) {
    const pseudos = positionPseudos();
    pseudos['in-set'] = (element, index) => this.#sets[Number(index)]?.has(element) === true;
    const root = load(document, { pseudos }).root();
    this.#find = (selector) => root.find(selector).toArray();
  }

  /** The matches of any of the alternatives, in the page's order. */
  all(alternatives: readonly Selector[][]): Element[] {
    const found = alternatives.map((tokens) => this.#run(this.#simplify(tokens)));
    return found.length === 1 ? (found[0] as Element[]) : this.#run([this.#among(found.flat())]);
  }

  #run(tokens: readonly Selector[]): Element[] {
    return this.#find(stringify([[...tokens]]));
  }

  #among(elements: Iterable<Element>): Selector {
    return { type: SelectorType.Pseudo, name: 'in-set', data: String(this.#sets.push(new Set(elements)) - 1) };
  }

  #simplify(tokens: readonly Selector[]): Selector[] {
    let done: Selector[] = [];
    for (const [index, token] of tokens.entries()) {
      if (token.type === SelectorType.Sibling && done.length > 0)
        done = [this.#among(reached(this.#run(done), 'next', true))];
      else if (isPositional(token) && index < tokens.length - 1) done = [this.#among(this.#run([...done, token]))];
      else done.push(this.#simplifyOne(token));
    }
    return done;
  }

  #simplifyOne(token: Selector): Selector {
    if (token.type !== SelectorType.Pseudo || !Array.isArray(token.data) || isPositional(token)) return token;
    if (token.name === 'has') return this.#among(token.data.flatMap((relative) => [...this.#having(relative)]));
    return { ...token, data: token.data.map((tokens) => this.#simplify(tokens)) };
  }

  /** The elements that `:has()` matches with one relative selector, found from its end backwards. */
  #having(relative: readonly Selector[]): Set<Element> {
    const [first] = relative;
    const combinator = first && isTraversal(first) ? first.type : undefined;
    const tokens = relative.slice(combinator ? 1 : 0);
    const end = tokens.findIndex(isTraversal);
    const subject = end < 0 ? tokens : [...tokens.slice(0, end), this.#among(this.#having(tokens.slice(end)))];
    const step = combinator === SelectorType.Sibling || combinator === SelectorType.Adjacent ? 'prev' : 'parent';
    const repeats = combinator !== SelectorType.Child && combinator !== SelectorType.Adjacent;
    return reached(this.all([subject]), step, repeats);
  }
}

/** Cheerio looks at some parts of a selector only once others have matched, so each is also tried alone. */
function tryParts(search: Search, alternatives: readonly Selector[][]): void {
  for (const token of alternatives.flat()) {
    if (token.type === SelectorType.ColumnCombinator) throw new SyntaxError();
    if (!isTraversal(token)) search.all([[token]]);
    tryParts(search, argumentsOf(token));
  }
}

/** Throws unless the text is a CSS selector that can be run on any page. */
export function checkSelector(selector: string): void {
  try {
    const alternatives = parseSelector(selector);
    if (alternatives.length === 0) throw new SyntaxError();
    const search = new Search(load('<p></p>').root()[0] as Document);
    search.all(alternatives);
    tryParts(search, alternatives);
  } catch {
    throw invalid(`${quote(selector)} is not a CSS selector, such as "#clock" or "main .advert".`);
  }
}

/** The contents of a `<template>` are a document of their own, which is never shown. */
function isIn(document: Document, element: Element): boolean {
  let node: AnyNode | null = element;
  while (node && isTag(node)) node = node.parent;
  return node === document;
}

const TBODY: readonly Selector[] = parse('tbody > *')[0]?.slice(0, 2) ?? [];

/** A browser puts a table's rows in a `tbody` that the source may lack, and people write `table > tr` from the source. */
function throughTbody(tokens: readonly Selector[]): Selector[] {
  return tokens.flatMap((token, index) => {
    const isRow = token.type === SelectorType.Tag && token.name.toLowerCase() === 'tr';
    return isRow && tokens[index - 1]?.type === SelectorType.Child ? [...TBODY, token] : [token];
  });
}

/** The matches in the page's order. A wrong selector, which an earlier release may have stored, has none. */
export function findAll(document: Document, selector: string): Element[] {
  try {
    const [search, alternatives] = [new Search(document), parseSelector(selector)];
    const found = search.all(alternatives);
    const meant = found.length === 0 && />\s*tr\b/i.test(selector) ? search.all(alternatives.map(throughTbody)) : found;
    return meant.filter((element) => isIn(document, element));
  } catch {
    return [];
  }
}
