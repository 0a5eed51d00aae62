// Proposes a selector for a line of a page: short, and made of names that a person wrote, since those outlast a redesign.
import type { PlacedLine, PlacedPage } from '@webtable/content/html';
import { limits } from './limits.ts';

type Element = PlacedLine['element'];
type Node = Element['children'][number];

const TELLING_TAGS = new Set(['aside', 'footer', 'header', 'nav', 'time', 'main', 'article', 'h1', 'dialog']);
/** Classes that say how a thing looks or what state it is in, and not what it is. */
const UTILITY =
  /^(?:(?:[mp][trblxyse]?|[wh]|col|gap|text|bg|font|flex|grid|items|justify|border|rounded|d|is|has|js)-.*|active|selected|open|row|col|flex|grid|block|hidden|clearfix|container|wrapper|inner|small|large|left|right|center)$/;
/** As tools for styles and components make them: `css-1x2y3z`, `sc-bdVaJa`, `Price_root__aB3xZ`, `ember42`. */
const GENERATED =
  /^(?:css|sc|jsx|svelte|emotion|styled)-|\d[a-z]|\d{2}|[a-z]\d|[A-Z]{2}[a-z]|[A-Z][a-z]?[A-Z]|[a-z][A-Z]$/;

const isStable = (name: string): boolean => /^[a-z][\w-]{1,39}$/i.test(name) && !GENERATED.test(name);
const isElement = (node: Node | Element['parent']): node is Element => node !== null && 'attribs' in node;
const tagOf = ({ name }: Element): string => (/^[a-z][a-z\d-]*$/.test(name) ? name : '*');

function namesOf(element: Element): string[] {
  const { id = '', class: classes = '' } = element.attribs;
  const attributes = ['data-testid', 'itemprop', 'role'].filter((name) => isStable(element.attribs[name] ?? ''));
  return [
    ...(isStable(id) ? [`#${id}`] : []),
    ...classes.split(/\s+/).flatMap((name) => (isStable(name) && !UTILITY.test(name) ? [`.${name}`] : [])),
    ...attributes.map((name) => `[${name}="${element.attribs[name]}"]`),
    ...(TELLING_TAGS.has(element.name) ? [element.name] : []),
  ];
}

/** The element and those around it, from the inside out, up to the body. */
function ancestry(element: Element): Element[] {
  const path: Element[] = [];
  for (let at: Element['parent'] = element; isElement(at) && !['body', 'html'].includes(at.name); at = at.parent)
    path.push(at);
  return path;
}

function textOf(node: Node): string {
  if (isElement(node)) return node.children.map(textOf).join('');
  return node.type === 'text' ? node.data : '';
}

function descendants({ children }: Pick<Element, 'children'>, found: Element[] = []): Element[] {
  for (const child of children.filter(isElement)) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

function stepTo(element: Element): string {
  const alike = element.parent?.children.filter((node) => isElement(node) && node.name === element.name) ?? [];
  return alike.length > 1 ? `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})` : tagOf(element);
}

/** Returns a function that gives a selector of names alone, which finds just one element, if there is such a selector. */
function namer({ document }: PlacedPage): (element: Element) => string | undefined {
  const named = new Map<string, Element[]>();
  for (const element of descendants(document))
    for (const name of new Set(namesOf(element))) {
      if (!named.has(name)) named.set(name, []);
      named.get(name)?.push(element);
    }
  return (element) => {
    const own = namesOf(element).slice(0, limits.triedNames);
    const unique = own.find((name) => named.get(name)?.length === 1);
    if (unique) return unique;
    for (const around of ancestry(element).slice(1).flatMap(namesOf).slice(0, limits.triedNames)) {
      const outer = new Set(named.get(around));
      const isWithin = (other: Element): boolean => ancestry(other).some((each) => each !== other && outer.has(each));
      const name = own.find((each) => !named.get(each)?.some((other) => other !== element && isWithin(other)));
      if (name) return `${around} ${name}`;
    }
    return undefined;
  };
}

/** For the named part within a line that holds all that differs from `other`, such as a clock in a sentence. */
export function selectorWithin(page: PlacedPage, { text, element }: PlacedLine, other: string): string | undefined {
  const parts = descendants(element).slice(0, limits.triedElements).reverse();
  const selectorOf = namer(page);
  for (const part of parts) {
    const own = textOf(part).replace(/\s+/g, ' ').trim();
    const at = own && own !== text ? text.indexOf(own) : -1;
    if (at < 0 || !other.startsWith(text.slice(0, at)) || !other.endsWith(text.slice(at + own.length))) continue;
    const selector = selectorOf(part);
    if (selector) return selector;
  }
  return undefined;
}

/** For a line's block: the nearest named element that is a small part of the page, or else its place in a larger one. */
export function selectorAround(page: PlacedPage, line: PlacedLine): string | undefined {
  const [path, selectorOf] = [ancestry(line.element), namer(page)];
  const total = page.lines.reduce((sum, { text }) => sum + text.length, 0);
  const stepsFrom = (index: number): string[] => path.slice(0, index).reverse().map(stepTo);
  for (const [index, element] of path.slice(0, limits.triedElements).entries()) {
    const selector = selectorOf(element);
    if (!selector) continue;
    const within = page.lines.filter((each) => ancestry(each.element).includes(element));
    const chars = within.reduce((sum, { text }) => sum + text.length, 0);
    const isSmall = within.length === 1 || (chars < total / 4 && !['main', 'article'].includes(element.name));
    return isSmall ? selector : [selector, ...stepsFrom(index)].join(' > ');
  }
  return path.length > 0 ? ['body', ...stepsFrom(path.length)].join(' > ') : undefined;
}
