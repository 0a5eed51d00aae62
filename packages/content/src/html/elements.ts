// What each HTML element means to a parser, to a reader and to a crawler.
import type { Resource } from '../links/outlinks.ts';
import { LAZY_ATTRIBUTES, LAZY_ELEMENTS, type LazyAttribute, RESOURCE_ATTRIBUTES } from './resources.ts';

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Each starts and ends a line of text. */
const BLOCKS = names(`address article aside blockquote body br caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup
  option p pre search section summary table textarea tr ul xmp`);

/** Each stands apart from its neighbours on one line. */
const SPACED = names('td th button img input select');

const PREFORMATTED = names('pre listing textarea xmp');

/** Their text is not shown. */
const INVISIBLE = names('script style template noscript title iframe noembed noframes datalist desc metadata rp');

/** Every attribute that `PageReader` looks at. */
export const READ_ATTRIBUTES: readonly string[] = [
  ...names('style hidden href rel alt srcset srcdoc lang name content http-equiv'),
  ...Array.from(RESOURCE_ATTRIBUTES.values(), Object.keys).flat(),
  ...Object.values(LAZY_ATTRIBUTES).flat(),
];

/** They have no contents and no end tag. */
const VOID = names(
  'area base basefont br col command embed frame hr img input isindex keygen link meta param source track wbr',
);

/** What is in these is text, not markup. They cannot nest. */
export const RAW_TEXT = names('script style title textarea xmp');

/** In these `<a/>` is a whole element, as in XML, except within the others, which hold HTML again. */
const FOREIGN = names('svg math');
const HOLDS_HTML = names('mi mo mn ms mtext annotation-xml foreignobject desc title');

/** A start tag of the first list ends an open element of the second. */
const ENDINGS = [
  ['tr', 'tr th td'],
  ['th', 'th'],
  ['td', 'thead th td'],
  ['tbody tfoot', 'thead tbody'],
  ['body', 'head link script'],
  ['li', 'li'],
  ['dd dt', 'dd dt'],
  ['rt rp', 'rt rp'],
  ['option', 'option'],
  ['optgroup', 'optgroup option'],
  ['select input output button datalist textarea', 'input option optgroup select button datalist textarea'],
  [
    `address article aside blockquote details div dl fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr
    main nav ol p pre section table ul`,
    'p',
  ],
].map((pair) => pair.map(names) as [ReadonlySet<string>, ReadonlySet<string>]);

/** Those with a meaning of their own to `PageReader`. */
const READ_SPECIALLY = names('a area img link meta base html template svg math title style script');

/** All of the above for one name, so that a tag costs one lookup. */
export interface Element {
  readonly name: string;
  readonly isVoid: boolean;
  readonly isRawText: boolean;
  /** Undefined if its contents are of the same sort as its parent's. */
  readonly isForeign: boolean | undefined;
  readonly ends: ReadonlySet<string> | undefined;
  readonly isBlock: boolean;
  readonly isSpaced: boolean;
  readonly isPreformatted: boolean;
  readonly isInvisible: boolean;
  readonly resources: readonly (readonly [attribute: string, role: Resource['role']])[] | undefined;
  readonly lazy: readonly LazyAttribute[] | undefined;
  /** Of any other element's attributes, only `style` and `hidden` matter. */
  readonly hasReadAttributes: boolean;
}

function describe(name: string): Element {
  const resources = RESOURCE_ATTRIBUTES.get(name);
  return {
    name,
    isVoid: VOID.has(name),
    isRawText: RAW_TEXT.has(name),
    isForeign: FOREIGN.has(name) || (HOLDS_HTML.has(name) ? false : undefined),
    ends: ENDINGS.find(([starts]) => starts.has(name))?.[1],
    isBlock: BLOCKS.has(name),
    isSpaced: SPACED.has(name),
    isPreformatted: PREFORMATTED.has(name),
    isInvisible: INVISIBLE.has(name),
    resources: resources && Object.entries(resources),
    lazy: LAZY_ELEMENTS.get(name),
    hasReadAttributes: READ_SPECIALLY.has(name) || resources !== undefined,
  };
}

const SPECIAL = [BLOCKS, SPACED, PREFORMATTED, INVISIBLE, VOID, HOLDS_HTML, READ_SPECIALLY, ...ENDINGS.flat()];
const ELEMENTS = new Map(
  [...SPECIAL.flatMap((list) => [...list]), ...RESOURCE_ATTRIBUTES.keys(), ...names('span b i em strong code')].map(
    (name) => [name, describe(name)],
  ),
);
const PLAIN = describe('');

export function elementNamed(name: string): Element {
  const exact = ELEMENTS.get(name);
  if (exact) return exact;
  const lower = name.toLowerCase();
  return ELEMENTS.get(lower) ?? { ...PLAIN, name: lower };
}
