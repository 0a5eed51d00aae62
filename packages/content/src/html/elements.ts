// What each HTML element means to a reader and to a crawler.
import type { Resource } from '../links/outlinks.ts';
import { LAZY_ATTRIBUTES, LAZY_ELEMENTS, type LazyAttribute, RESOURCE_ATTRIBUTES } from './resources.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Receives a page in the order in which it is shown. Every element that opens also closes, innermost first. */
export interface Listener {
  open(element: Element, attributes: Attributes): void;
  /** A stretch of valid UTF-8, which is only lent. */
  text(bytes: Buffer, start: number, end: number): void;
  close(element: Element): void;
  end(): void;
  /** Only the scanner tells of comments. In the tree, one keeps the texts on each side of it apart. */
  comment?(): void;
}

/** Gives a listener some markup. */
export type Parse = (html: string, listener: Listener) => void;

/** V8 keeps one copy of each name of a property, and compares those by their address. */
export const interned = (name: string): string => Object.keys({ [name]: true })[0] as string;

export const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/).map(interned));

export function giveText(listener: Listener, text: string): void {
  const bytes = Buffer.from(text);
  listener.text(bytes, 0, bytes.length);
}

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

/** The attributes that `PageReader` looks at on any element. */
export const GLOBAL_ATTRIBUTES: readonly string[] = ['id', 'style', 'hidden', HIDDEN_BY_STYLE];

/** Every attribute that `PageReader` looks at. */
export const READ_ATTRIBUTES: readonly string[] = [
  ...GLOBAL_ATTRIBUTES,
  ...names('href hreflang rel alt srcset srcdoc lang name content http-equiv type value open shadowrootmode'),
  ...Array.from(RESOURCE_ATTRIBUTES.values(), Object.keys).flat(),
  ...Object.values(LAZY_ATTRIBUTES).flat(),
];

/** What weighing looks at besides, to tell the parts of a page apart. */
export const LAYOUT_ATTRIBUTES = { global: ['class', 'role'], own: ['width', 'height'] } as const;

const unset = (list: readonly string[]): Attributes => Object.fromEntries(list.map((name) => [name, undefined]));

/** These list every attribute that a copy may get, so that all copies have the same shape and V8 reads them quickly. */
export const NO_GLOBAL_ATTRIBUTES = unset([...GLOBAL_ATTRIBUTES, ...LAYOUT_ATTRIBUTES.global]);
export const NO_ATTRIBUTES = unset([...READ_ATTRIBUTES, ...LAYOUT_ATTRIBUTES.global, ...LAYOUT_ATTRIBUTES.own]);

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
  /** Of any other element's attributes, only the global ones matter. */
  readonly hasReadAttributes: boolean;
  /** Set if none of the above is, as for a `<span>`. */
  readonly isPlain: boolean;
}

const SPECIAL = [BLOCKS, SPACED, PREFORMATTED, INVISIBLE, CONTROLS, READ_SPECIALLY];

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
    isPlain: resources === undefined && !SPECIAL.some((list) => list.has(name)),
  };
}

/** The names with a meaning here, and the most common of the rest. */
export const KNOWN_NAMES: readonly string[] = [
  ...SPECIAL.flatMap((list) => [...list]),
  ...RESOURCE_ATTRIBUTES.keys(),
  ...names('span b i em strong code abbr acronym cite kbd samp small sub sup time var'),
];
const ELEMENTS = new Map(KNOWN_NAMES.map((name) => [name, describe(name)]));
const PLAIN = describe('');

export function elementNamed(name: string): Element {
  const exact = ELEMENTS.get(name);
  if (exact) return exact;
  const lower = name.toLowerCase();
  return ELEMENTS.get(lower) ?? { ...PLAIN, name: lower };
}
