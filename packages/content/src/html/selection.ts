import { load } from 'cheerio/slim';
import { DomHandler, DomUtils } from 'htmlparser2';
import { invalid, quote } from '../input/errors.ts';
import type { Rules } from '../rules.ts';
import { elementNamed } from './elements.ts';
import { parseHtml } from './html-parser.ts';
import { PageReader } from './page-reader.ts';

type Node = DomHandler['dom'][number];

/** Throws unless the text is a CSS selector. */
export function checkSelector(selector: string): void {
  try {
    if (!selector.trim()) throw new SyntaxError();
    load('<p></p>').root().find(selector);
  } catch {
    throw invalid(`${quote(selector)} is not a CSS selector, such as "#clock" or "main .advert".`);
  }
}

/** Reads what is left of a page without the parts to `ignore`, and within the `only` parts if any are named. */
export function readSelected(html: string, { ignore = [], only = [] }: Rules): PageReader {
  const tree = new DomHandler();
  parseHtml(html, tree);
  const root = load(tree.root).root();
  const find = (selectors: readonly string[]): Set<Node> =>
    new Set(selectors.flatMap((each) => root.find(each).toArray()));
  const [ignored, wanted] = [find(ignore), find(only)];
  const reader = new PageReader();
  const walk = (node: Node, within: boolean): void => {
    if (within && DomUtils.isText(node)) reader.text(node.data);
    if (!DomUtils.isTag(node) || ignored.has(node)) return;
    const reads = within || wanted.has(node);
    if (reads) reader.open(elementNamed(node.name), node.attribs);
    for (const child of node.children) walk(child, reads);
    if (reads) reader.close(elementNamed(node.name));
    if (reads && !within) reader.end();
  };
  for (const node of tree.dom) walk(node, only.length === 0);
  reader.end();
  return reader;
}
