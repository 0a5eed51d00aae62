// A page is written anew from its tokens, with every "<" that is not a tag's escaped. However a browser's parser
// differs from ours, it can then find no tag that was not rewritten.
import type { Addresses } from './addresses.ts';
import { readTokens, type StartTag } from './html-tokens.ts';
import { rewriteCss } from './rewrite-css.ts';
import { rewriteTag } from './rewrite-tag.ts';

const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const NAME = /^[^\s"'<>/=]+$/;
/** An `srcdoc` that lies deeper is dropped, since each level escapes the one within it again. */
const SRCDOC_DEPTH = 2;
const VOID = /^(?:area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr)$/;

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (char) => ESCAPES[char] as string);

/** A browser would show the escapes within `<xmp>`. */
const shownAs = (name: string): string => (name === 'xmp' ? 'pre' : name);

function findBase(html: string): string | undefined {
  let base: string | undefined;
  const ignore = (): void => {};
  const start = ({ name, attributes }: StartTag): void => {
    if (name === 'base') base ??= attributes.get('href');
  };
  if (/<base\s/i.test(html)) readTokens(html, { start, doctype: ignore, end: ignore, text: ignore });
  return base;
}

export interface RewriteOptions {
  /** In XHTML any element may close itself. */
  readonly xhtml?: boolean;
  /** How many `srcdoc` attributes the page lies within. */
  readonly depth?: number;
}

/** A page without its scripts, with every link and resource pointed at the archive. */
export function rewriteHtml(html: string, addresses: Addresses, options: RewriteOptions = {}): string {
  return addresses.withBase(findBase(html), () => rewriteTokens(html, addresses, options));
}

function rewriteTokens(html: string, addresses: Addresses, { xhtml, depth = 0 }: RewriteOptions): string {
  let output = '';
  /** The open `<script>` or `<style>`, and its text. */
  let [code, source] = ['', ''];
  const endCode = (): void => {
    if (code === 'style') output += rewriteCss(source, addresses, true);
    [code, source] = ['', ''];
  };
  readTokens(html, {
    doctype(text) {
      if (/^doctype[^<>]*$/i.test(text)) output += `<!${text}>`;
    },
    start(tag) {
      endCode();
      const { name, selfClosing } = tag;
      if (!selfClosing && (name === 'script' || name === 'style')) code = name;
      const attributes = NAME.test(name) && rewriteTag(tag, addresses);
      if (!attributes) return;
      const inner = depth < SRCDOC_DEPTH ? tag.attributes.get('srcdoc') : undefined;
      if (inner !== undefined) attributes.set('srcdoc', rewriteHtml(inner, addresses, { depth: depth + 1 }));
      output += `<${shownAs(name)}`;
      for (const [attribute, value] of attributes)
        if (NAME.test(attribute)) output += ` ${attribute}="${escapeHtml(value)}"`;
      const closes = selfClosing && (name === 'style' || (xhtml && !VOID.test(name)));
      output += closes ? `></${shownAs(name)}>` : selfClosing ? '/>' : '>';
    },
    end(name) {
      endCode();
      if (name !== 'script' && NAME.test(name)) output += `</${shownAs(name)}>`;
    },
    text(text) {
      if (code) source += text;
      else output += escapeHtml(text);
    },
  });
  endCode();
  return output;
}
