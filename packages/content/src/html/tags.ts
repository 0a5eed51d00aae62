// What the HTML standard's tree construction does with each tag, as far as the scanner follows it.
import { type Element, elementNamed, interned, KNOWN_NAMES, names } from './elements.ts';

/** Tags with rules of their own. The scanner gives up at an `irregular` one. */
const KINDS = {
  formatting: 'a b big code em font i s small strike strong tt u',
  block: `address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer header
    hgroup listing main menu nav ol pre search section summary ul`,
  paragraph: 'p',
  heading: 'h1 h2 h3 h4 h5 h6',
  item: 'li dd dt',
  table: 'table',
  tablePart: 'caption col colgroup tbody td tfoot th thead tr',
  option: 'option optgroup',
  ruby: 'rb rp rt rtc',
  /** One of these within another of its name ends it, or is dropped. */
  unnestable: 'button form select',
  root: 'html head body',
  irregular: 'applet frame frameset image keygen marquee math nobr plaintext xmp',
};

export type TagKind = keyof typeof KINDS | 'ordinary';

const KIND_BY_NAME = new Map(
  Object.entries(KINDS).flatMap(([kind, list]) => Array.from(names(list), (name) => [name, kind as TagKind])),
);

const VOID = names('area base basefont bgsound br col embed hr img input link meta param source track wbr');
const RAW_TEXT = names('iframe noembed noframes noscript script style textarea title');
const HEAD_CONTENT = names('base link meta script style title');
/** The scanner starts the body at these, though the standard would put them in the head. */
export const MAY_BE_IN_HEAD = names('basefont bgsound noframes template');
const ENDS_PARAGRAPH = names(`${KINDS.block} ${KINDS.heading} ${KINDS.item} form hr p table`);
/** An end tag does not reach past these, to an element that is further out. */
const SCOPES = names('caption object table td template th');
/** What is directly in these, other than their own parts, is moved or dropped. */
const STRICT = names('colgroup optgroup option select table tbody tfoot thead tr');

const SVG = names(`a animate animatemotion animatetransform circle clippath defs desc ellipse feblend fecolormatrix
  fecomponenttransfer fecomposite fedropshadow feflood fefunca fefuncb fefuncg fefuncr fegaussianblur feimage femerge
  femergenode femorphology feoffset filter foreignobject g image line lineargradient marker mask
  metadata path pattern polygon polyline radialgradient rect stop style svg switch symbol text textpath title tspan use`);

export interface Tag {
  readonly name: string;
  readonly element: Element;
  readonly kind: TagKind;
  readonly isVoid: boolean;
  /** Set if its contents are text and not markup. */
  readonly isRawText: boolean;
  readonly isHeadContent: boolean;
  readonly endsParagraph: boolean;
  readonly isScope: boolean;
  readonly isStrict: boolean;
  readonly isSvg: boolean;
}

const describe = (name: string): Tag => ({
  name,
  element: elementNamed(name),
  kind: KIND_BY_NAME.get(name) ?? 'ordinary',
  isVoid: VOID.has(name),
  isRawText: RAW_TEXT.has(name),
  isHeadContent: HEAD_CONTENT.has(name),
  endsParagraph: ENDS_PARAGRAPH.has(name),
  isScope: SCOPES.has(name),
  isStrict: STRICT.has(name),
  isSvg: SVG.has(name),
});

export const KNOWN_TAGS: ReadonlyMap<string, Tag> = new Map(
  [...KNOWN_NAMES, ...KIND_BY_NAME.keys(), ...VOID, ...SVG].map((name) => [name, describe(name)]),
);

export function tagNamed(name: string): Tag {
  // A parser folds the case of ASCII letters only, while the lower case of the Kelvin sign is `k`.
  if (/[^ -~]/.test(name)) return { ...describe(name), kind: 'irregular' };
  const lower = name.toLowerCase();
  return KNOWN_TAGS.get(lower) ?? describe(interned(lower));
}
