// What each HTML element means to a reader and to a crawler.
import type { Resource } from '../links/outlinks.ts';
import { LAZY_ATTRIBUTES, LAZY_ELEMENTS, type LazyAttribute, RESOURCE_ATTRIBUTES } from './resources.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Receives a page in the order in which it is shown. Every element that opens also closes, innermost first. */
export interface Listener {
  open(element: Element, attributes: Attributes): void;
  text(text: string): void;
  close(element: Element): void;
  end(): void;
}

export const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Each starts and ends a line of text. */
const BLOCKS = names(`address article aside blockquote body br caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup
  option p plaintext pre search section summary table textarea ul xmp`);

/** Each stands apart from its neighbours on one line. */
const SPACED = names('button img input select');

/** A reader clicks or fills in these. Two in a row are separate words. */
const CONTROLS = names('a button input label select textarea');

const PREFORMATTED = names('pre listing plaintext textarea xmp');

/** Their text is not shown. */
const INVISIBLE = names('script style template noscript title iframe noembed noframes datalist desc metadata rp');

/** In a drawn page, marks an element whose text a style sheet hides. */
export const HIDDEN_BY_STYLE = 'data-webtable-hidden';

/** Every attribute that `PageReader` looks at. */
export const READ_ATTRIBUTES: readonly string[] = [
  ...names('style hidden href rel alt srcset srcdoc lang name content http-equiv type value open shadowrootmode'),
  ...names('id hreflang'),
  HIDDEN_BY_STYLE,
  ...Array.from(RESOURCE_ATTRIBUTES.values(), Object.keys).flat(),
  ...Object.values(LAZY_ATTRIBUTES).flat(),
];

/** Those with a meaning of their own to `PageReader`. */
const READ_SPECIALLY = names(
  'a area img link meta base html template svg math title style script noscript noembed noframes input dialog',
);

/** All of the above for one name, so that a tag costs one lookup. */
export interface Element {
  readonly name: string;
  readonly isBlock: boolean;
  readonly isSpaced: boolean;
  readonly isControl: boolean;
  readonly isRow: boolean;
  readonly isCell: boolean;
  readonly isPreformatted: boolean;
  readonly isInvisible: boolean;
  readonly resources: readonly (readonly [attribute: string, role: Resource['role']])[] | undefined;
  readonly lazy: readonly LazyAttribute[] | undefined;
  /** Of any other element's attributes, only its `id` and those that may hide it matter. */
  readonly hasReadAttributes: boolean;
}

function describe(name: string): Element {
  const resources = RESOURCE_ATTRIBUTES.get(name);
  return {
    name,
    isBlock: BLOCKS.has(name),
    isSpaced: SPACED.has(name),
    isControl: CONTROLS.has(name),
    isRow: name === 'tr',
    isCell: name === 'td' || name === 'th',
    isPreformatted: PREFORMATTED.has(name),
    isInvisible: INVISIBLE.has(name),
    resources: resources && Object.entries(resources),
    lazy: LAZY_ELEMENTS.get(name),
    hasReadAttributes: READ_SPECIALLY.has(name) || resources !== undefined,
  };
}

const SPECIAL = [BLOCKS, SPACED, PREFORMATTED, INVISIBLE, CONTROLS, READ_SPECIALLY];

/** The names with a meaning here, and the most common of the rest. */
export const KNOWN_NAMES: readonly string[] = [
  ...SPECIAL.flatMap((list) => [...list]),
  ...RESOURCE_ATTRIBUTES.keys(),
  ...names('span b i em strong code'),
];
const ELEMENTS = new Map(KNOWN_NAMES.map((name) => [name, describe(name)]));
const PLAIN = describe('');

export function elementNamed(name: string): Element {
  const exact = ELEMENTS.get(name);
  if (exact) return exact;
  const lower = name.toLowerCase();
  return ELEMENTS.get(lower) ?? { ...PLAIN, name: lower };
}
