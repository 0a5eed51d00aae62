import { cssReferences, type Reference } from '../links/references.ts';
import { type Addresses, replaceReferences } from './addresses.ts';

const quoted = (text: string): string =>
  `"${text.replace(/["\\<\n\r\f]/g, (char) => `\\${char.charCodeAt(0).toString(16)} `)}"`;

/** Within SVG a `<style>` holds markup, so nothing in one may look like a tag. */
const withoutMarkup = (css: string): string =>
  css.replace(/<!--|-->|<!\[CDATA\[|\]\]>/g, ' ').replace(/<(?=[a-z/!?])/gi, '< ');

/** Styles whose `url()` and `@import` lead into the archive. `inPage` is for the text of a `<style>`. */
export function rewriteCss(css: string, addresses: Addresses, inPage = false): string {
  const replace = ({ url, start }: Reference): string => {
    const before = css.slice(Math.max(0, start - 80), start);
    // A namespace is a name, and nothing is fetched from it.
    if (/@namespace[^;]*$/i.test(before)) return quoted(url);
    const address = addresses.of(url, /@import\s*(?:url\(\s*)?$/i.test(before) ? 'stylesheet' : 'asset');
    return quoted(address ?? 'data:,');
  };
  return replaceReferences(css, cssReferences(css), replace, inPage ? withoutMarkup : undefined);
}
