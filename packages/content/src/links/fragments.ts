// Links to a place within a page, as in `/guide#install`.
import { unescape as percentDecode } from 'node:querystring';
import { limits } from '../limits.ts';
import type { LinkCollector, RawLink } from './link-collector.ts';
import type { Outlinks } from './outlinks.ts';
import { isSameSite } from './urls.ts';

/** The top of the page, and the routes and parameters that scripts read. None of these names an element. */
const NAMES_NO_ELEMENT = /^(?:top)?$|^[/!?]|=/i;

/** Whether a browser finds an element for a fragment, given the page's `id`s and the `name`s of its anchors. */
export function hasFragment(ids: ReadonlySet<string>, fragment: string): boolean {
  return ids.has(fragment) || ids.has(percentDecode(fragment));
}

/** The fragments that a page links to on its own site. Of those on the page itself, only the missing ones are kept. */
export function fragmentsOf(
  page: string,
  { links, ids }: { readonly links: readonly RawLink[]; readonly ids: readonly string[] },
  targets: readonly (string | undefined)[],
  collector: LinkCollector,
): Outlinks['fragments'] {
  const found = new Map<string, Set<string>>();
  let own: Set<string> | undefined;
  let count = 0;
  for (let index = 0; index < links.length; index++) {
    const { href } = links[index] as RawLink;
    const mark = href.indexOf('#');
    if (mark < 0) continue;
    // What follows `:~:` is text for the browser to find.
    const directive = href.indexOf(':~:', mark);
    const fragment = href.slice(mark + 1, directive < 0 ? href.length : directive).trimEnd();
    if (fragment.length > limits.fragmentChars || NAMES_NO_ELEMENT.test(fragment)) continue;
    const url = targets[index] ?? (collector.isOwn(href) ? page : undefined);
    if (url === page) own ??= new Set(ids);
    if (!url || (url === page && hasFragment(own as Set<string>, fragment))) continue;
    const names = found.get(url);
    if (names) names.add(fragment);
    else if (isSameSite(url, page)) found.set(url, new Set([fragment]));
    else continue;
    if (++count === limits.linksPerPage) break;
  }
  return found.size > 0 ? Object.fromEntries(Array.from(found, ([url, names]) => [url, [...names]])) : undefined;
}
