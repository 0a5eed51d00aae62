import { load } from 'cheerio/slim';
import type { Document, Element } from 'domhandler';
import { invalid, quote } from '../input/errors.ts';

/** Throws unless the text is a CSS selector. */
export function checkSelector(selector: string): void {
  try {
    if (!selector.trim()) throw new SyntaxError();
    load('<p></p>').root().find(selector);
  } catch {
    throw invalid(`${quote(selector)} is not a CSS selector, such as "#clock" or "main .advert".`);
  }
}

/** The matches in the page's order. A wrong selector, which an earlier release may have stored, has none. */
export function findAll(document: Document, selector: string): Element[] {
  try {
    return load(document).root().find(selector).toArray();
  } catch {
    return [];
  }
}
