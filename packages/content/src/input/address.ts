// URLs as people type them.
import { normaliseUrl } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import { invalid, quote } from './errors.ts';

export interface Address {
  /** With `https` if no scheme was typed. It may hold user info. */
  readonly url: URL;
  readonly hasScheme: boolean;
  readonly hasPath: boolean;
}

/** A scheme, as opposed to a host and its port. */
const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const HOST_NAME = /^(?:\[.+\]|[a-z\d_-]+(?:\.[a-z\d_-]+)*\.?)$/;

export function readAddress(typed: string): Address | undefined {
  const text = typed.trim().replace(/^\/\//, '');
  const hasScheme = SCHEME.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || !HOST_NAME.test(url.hostname) || url.href.length > limits.urlBytes)
    return undefined;
  // Without a scheme, these are a path, a number, an e-mail address and a misspelt scheme.
  if (!hasScheme && (/^[./]|^\d+(\.\d+){0,2}$|^https?\/\//i.test(text) || url.username)) return undefined;
  return { url, hasScheme, hasPath: /[/?]/.test(hasScheme ? text.replace(/^[^:]*:\/*/, '') : text) };
}

export function parseAddress(typed: string): Address {
  const address = readAddress(typed);
  if (address) return address;
  const shown = quote(typed.replace(/(\/\/[^/:@]*:)[^/@]*@/, '$1…@'));
  throw invalid(
    typed.length > limits.urlBytes
      ? `${shown} is longer than the limit of ${limits.urlBytes} bytes for a URL.`
      : `${shown} is not an http or https URL.`,
  );
}

/** The URL under both schemes, and then the same with `www.` added or removed. */
export function spellings(url: string): [sameHost: string[], otherHost: string[]] {
  const rest = url.replace(/^https?:\/\//, '');
  const under = (address: string): string[] =>
    ['https', 'http']
      .map((scheme) => `${scheme}://${address}`)
      .filter((each) => readAddress(each))
      .map(normaliseUrl);
  return [under(rest), under(rest.startsWith('www.') ? rest.slice(4) : `www.${rest}`)];
}

/** The URLs that a person may mean, in groups from the likeliest to the least likely. */
export function candidates(typed: string): string[][] {
  const { url, hasScheme } = parseAddress(typed);
  const exact = normaliseUrl(url);
  const slashed =
    url.search || url.pathname === '/' ? [] : spellings(exact.endsWith('/') ? exact.slice(0, -1) : `${exact}/`);
  // Someone who typed a scheme named one URL, and is told of the others.
  return hasScheme ? [[exact]] : [...spellings(exact), ...slashed];
}
