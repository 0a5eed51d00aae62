// The one list of what a page is made of. The crawler fetches all that is named here, and replay shows it.
import type { Resource } from '../links/outlinks.ts';

const ASSET_SOURCE = { src: 'asset' } as const;
const BACKGROUND = { background: 'asset' } as const;
const SVG_SOURCE = { href: 'asset', 'xlink:href': 'asset' } as const;

/** The attributes that hold one URL of a part. `srcset`, `srcdoc`, `style` and `<link>` have grammars of their own. */
export const RESOURCE_ATTRIBUTES: ReadonlyMap<string, Readonly<Record<string, Resource['role']>>> = new Map(
  Object.entries<Record<string, Resource['role']>>({
    img: ASSET_SOURCE,
    script: ASSET_SOURCE,
    source: ASSET_SOURCE,
    track: ASSET_SOURCE,
    audio: ASSET_SOURCE,
    embed: ASSET_SOURCE,
    input: ASSET_SOURCE,
    video: { src: 'asset', poster: 'asset' },
    object: { data: 'asset' },
    image: SVG_SOURCE,
    feimage: SVG_SOURCE,
    use: SVG_SOURCE,
    body: BACKGROUND,
    table: BACKGROUND,
    thead: BACKGROUND,
    tbody: BACKGROUND,
    tfoot: BACKGROUND,
    tr: BACKGROUND,
    td: BACKGROUND,
    th: BACKGROUND,
    frame: { src: 'frame' },
    iframe: { src: 'frame' },
  }),
);

/** The `rel` of a `<link>` that names a part. */
export const ASSET_REL = /(?:^|\s)(?:stylesheet|icon|apple-touch-icon|preload|modulepreload)(?:\s|$)/i;

/** Where a URL waits for a script to move it into the attribute that loads it. */
export const LAZY_ATTRIBUTES = {
  src: ['data-src', 'data-lazy-src', 'data-original', 'data-lazy'],
  srcset: ['data-srcset', 'data-lazy-srcset'],
  poster: ['data-poster'],
} as const;

export type LazyAttribute = keyof typeof LAZY_ATTRIBUTES;

/** The elements that scripts load late, and in which attributes. */
export const LAZY_ELEMENTS: ReadonlyMap<string, readonly LazyAttribute[]> = new Map([
  ['img', ['src', 'srcset']],
  ['source', ['src', 'srcset']],
  ['video', ['src', 'poster']],
  ['audio', ['src']],
  ['iframe', ['src']],
]);

type Attributes = Readonly<Record<string, string | undefined>>;

/** Pages also use these attributes for flags and templates. */
const NOT_A_URL = /^(?:true|false|[01])?$|[{<]/;
const PLACEHOLDER =
  /^\s*(?:data:|about:|#|$)|(?:blank|spacer|placeholder|transparent|loading|lazy|pixel|1x1)[^/]{0,100}$/i;

/** The value that a lazy-loading script would move into an attribute, if there is one. */
export function waitingFor(attribute: LazyAttribute, attributes: Attributes): string | undefined {
  for (const name of LAZY_ATTRIBUTES[attribute]) {
    const value = attributes[name];
    if (value && !NOT_A_URL.test(value.trim())) return value;
  }
  return undefined;
}

/** An attribute's value after lazy loading. Only a placeholder is replaced, since an archive may lack the lazy image. */
export function shownValue(attribute: LazyAttribute, attributes: Attributes): string | undefined {
  const [written, waiting] = [attributes[attribute], waitingFor(attribute, attributes)];
  return waiting && PLACEHOLDER.test(written ?? '') ? waiting : written;
}
