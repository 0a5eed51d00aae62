import { normaliseUrl } from '@webtable/engine/web';
import { escapeHighBytes } from '../http/headers.ts';
import { anyGlob } from '../input/glob.ts';
import { limits } from '../limits.ts';
import type { Rules } from '../rules.ts';
import { refreshReference } from './references.ts';

/** Parameters that name a campaign, a click or a session, and never the page. Letter case does not matter. */
export const TRACKING_PARAMS: readonly string[] = [
  'utm_*',
  'gclid',
  'gclsrc',
  'gbraid',
  'wbraid',
  'dclid',
  'fbclid',
  'msclkid',
  'twclid',
  'ttclid',
  'yclid',
  'igshid',
  'mc_cid',
  'mc_eid',
  'mkt_tok',
  '_ga',
  '_gl',
  '_hsenc',
  '_hsmi',
  '__hstc',
  '__hssc',
  '__hsfp',
  'phpsessid',
  'jsessionid',
  'aspsessionid*',
  'sessionid',
  'cfid',
  'cftoken',
  'oscsid',
  'zenid',
];

/** A reference as an absolute, normalised URL, or undefined if it is not one to an http or https page. */
export function resolveUrl(reference: string, base: string): string | undefined {
  const url = reference.length <= 2 * limits.urlBytes ? URL.parse(reference, base) : null;
  if (!url || (url.protocol !== 'https:' && url.protocol !== 'http:') || /^\.*$/.test(url.hostname)) return undefined;
  const normal = normaliseUrl(url);
  return normal.length <= limits.urlBytes ? normal : undefined;
}

/** Steps up, and then a path and query that a parser would leave as they are: no dot segment, scheme or host. */
const PLAIN_REFERENCE = /^(\/|(?:\.\.\/)*)([\w~-][\w.~-]*(?:\/[\w~-][\w.~-]*)*\/?(?:\?[\w.~=&+,-]*)?)#?$/;

/** As `resolveUrl` for one base, and several times as quick for the references that most pages have. */
export function resolverFor(given: string): (reference: string) => string | undefined {
  const base = resolveUrl(given, given);
  if (!base) return (reference) => resolveUrl(reference, given);
  const rootEnd = base.indexOf('/', 'https://'.length) + 1;
  const query = base.indexOf('?');
  const folderEnd = base.lastIndexOf('/', query < 0 ? base.length : query) + 1;
  return (reference) => {
    const plain = base.length + reference.length <= limits.urlBytes && PLAIN_REFERENCE.exec(reference);
    if (!plain) return resolveUrl(reference, base);
    const start = plain[1] as string;
    let end = start === '/' ? rootEnd : folderEnd;
    for (let left = start.length; left > 0 && end > rootEnd; left -= '../'.length)
      end = base.lastIndexOf('/', end - 2) + 1;
    return base.slice(0, end) + plain[2];
  };
}

/** Returns a function that drops tracking parameters from a normalised URL, and leaves every other byte as it is. */
export function urlCleaner({ dropParams, keepParams }: Rules): (url: string) => string {
  return dropParams?.length || keepParams?.length ? cleaner(dropParams, keepParams) : USUAL_CLEANER;
}

const USUAL_CLEANER = cleaner();

function cleaner(dropParams: readonly string[] = [], keepParams: readonly string[] = []): (url: string) => string {
  const lower = (names: readonly string[]): string[] => names.map((name) => name.toLowerCase());
  const [dropped, kept] = [anyGlob(lower([...TRACKING_PARAMS, ...dropParams])), anyGlob(lower(keepParams))];
  const stays = (parameter: string): boolean => {
    const name = (parameter.split('=', 1)[0] as string).toLowerCase();
    return !dropped(name) || kept(name);
  };
  return (url) => {
    const mark = url.indexOf('?');
    if (mark < 0 && !url.includes(';')) return url;
    const whole = mark < 0 ? url : url.slice(0, mark);
    // Java servers put the session in the path.
    const bare = whole.includes(';')
      ? whole.replace(/;(jsessionid=[^/;]*)/gi, (all, parameter) => (stays(parameter) ? all : ''))
      : whole;
    // What is left may be a dot segment.
    const path = bare === whole ? whole : normaliseUrl(bare);
    const parameters =
      mark < 0
        ? []
        : url
            .slice(mark + 1)
            .split('&')
            .filter(stays);
    return parameters.length > 0 ? `${path}?${parameters.join('&')}` : path;
  };
}

/** Where a `Location` header leads. It keeps its tracking parameters if without them it would lead back here. */
export function redirectTarget(location: string | undefined, from: string, rules: Rules): string | undefined {
  const target = location === undefined ? undefined : resolveUrl(escapeHighBytes(location), from);
  const cleaned = target && urlCleaner(rules)(target);
  return cleaned === from ? target : cleaned;
}

/** Where a `Refresh` header leads. Unlike in a `Location`, browsers read each of its bytes as a Latin-1 character. */
export function refreshTarget(refresh: string | undefined, from: string): string | undefined {
  const reference = refresh && refreshReference(refresh);
  return reference ? resolveUrl(reference.url, from) : undefined;
}

const SITE = /^https?:\/\/(?:www\.)?([^/]*)/;

/** Whether two normalised URLs have one host and port, apart from the scheme and `www.`. */
export const isSameSite = (a: string, b: string): boolean => SITE.exec(a)?.[1] === SITE.exec(b)?.[1];
