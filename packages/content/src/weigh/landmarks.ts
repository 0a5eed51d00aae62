// Finds the frame that a page names: by tags and roles, and by ids and classes. Each name is checked against the page.
import { type Element, isTag, type ParentNode } from 'domhandler';
import type { Frame } from './blocks.ts';
import { hasPrice, isCopyright } from './figures.ts';
import { limits } from './limits.ts';
import { holdsLine, isMostlyLinks, type Measure } from './measures.ts';
import { isMain, type Survey } from './survey.ts';
import { hasDate } from './times.ts';

interface Claim {
  readonly frame: Frame;
  /** Set if it comes from a tag or a role, which mean one thing. Ids and classes are used loosely. */
  readonly isDeclared: boolean;
  /** Set if its name is one of `PLAIN_NAMES`. */
  readonly isPlain?: boolean;
}

interface Within {
  readonly main: boolean;
  /** Whether it is in one of `ITEMS`. */
  readonly item: boolean;
}

/** A header or a footer within one of these belongs to it, and not to the page. */
const ITEMS = new Set(['article', 'li', 'blockquote', 'figure', 'details']);

const DECLARED = new Map<string, Frame>([
  ['nav', 'menu'],
  ['navigation', 'menu'],
  ['menubar', 'menu'],
  ['search', 'menu'],
  ['header', 'header'],
  ['banner', 'header'],
  ['footer', 'footer'],
  ['contentinfo', 'footer'],
  ['aside', 'sidebar'],
  ['complementary', 'sidebar'],
  ['dialog', 'banner'],
  ['alertdialog', 'banner'],
]);

const word = (words: string): RegExp => new RegExp(`(?:^| )(?:${words})(?: |$)`);

/** The first that fits counts. */
const NAMED: readonly (readonly [Frame, RegExp])[] = [
  ['footer', word('\\w*footer\\w*|foot|colophon')],
  ['banner', word('cookies? ?(?:banner|bar|notice|popup)|consent|modal|popup|newsletter|advert\\w*|ads?|promo')],
  ['related', word('related|recommended|recommendations|trending|popular|share|sharing|social')],
  ['menu', word('nav|navbar|navigation|\\w*menu|breadcrumbs?|toc|toolbar|pagination')],
  ['sidebar', word('side ?bar')],
  ['header', word('header|masthead|top ?(?:bar|banner)')],
];

/** Names that leave no doubt, wherever the element is. */
const PLAIN_NAMES = word(
  'cookies?|consent|related|recommended|recommendations|(?:site|page|global|main) ?(?:header|footer)',
);

/** `SiteFooter_links` gives "site footer links". Names such as `has-sidebar` and `md:flex` are no name of the element. */
function wordsIn(names: string): string {
  return names
    .split(/\s+/)
    .filter((each) => !/[:[(]|^(?:has|with|no|is)[-_]/.test(each))
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ');
}

/** Trackers load in frames of no size, and scripts measure fonts on text far outside the window. */
function isUnseen({ name, attribs: { width = '', height = '', style = '', hidden } }: Element): boolean {
  if (name === 'noscript' || hidden !== undefined) return hidden?.toLowerCase() !== 'until-found';
  if ((name === 'iframe' || name === 'img') && [width, height].some((size) => /^[01](?:px)?$/.test(size))) return true;
  return style !== '' && /(?:^|;)\s*(?:display\s*:\s*none|(?:left|top)\s*:\s*-\d{4})/i.test(style);
}

function claimOf(element: Element): Claim | undefined {
  if (isUnseen(element)) return { frame: 'unseen', isDeclared: true };
  const declared = DECLARED.get(element.attribs.role?.trim().toLowerCase() ?? '') ?? DECLARED.get(element.name);
  if (declared) return { frame: declared, isDeclared: true };
  // The ids of a text's own headings and sections come from their words, such as "advertising" or "consent".
  if (/^(?:h\d|p)$/.test(element.name) || (!element.attribs.id && !element.attribs.class)) return undefined;
  const { id = '', class: classes = '' } = element.attribs;
  return claimByNames(`${element.name === 'section' ? '' : id} ${classes}`.slice(0, limits.nameChars));
}

/** The pages of a site, and the versions of a page, have mostly the same ids and classes. */
const claims = new Map<string, Claim | null>();

function claimByNames(names: string): Claim | undefined {
  const known = claims.get(names);
  if (known !== undefined) return known ?? undefined;
  const words = wordsIn(names);
  const frame = NAMED.find(([, pattern]) => pattern.test(words))?.[0];
  const claim = frame && { frame, isDeclared: false, isPlain: PLAIN_NAMES.test(words) };
  if (claims.size >= limits.claimsCached) claims.clear();
  // One that was cut short would keep the whole alive.
  if (names.length < limits.nameChars) claims.set(names, claim ?? null);
  return claim;
}

/** Whether a claim fits an element that is neither beside `<main>` nor most of the page. */
function fits(survey: Survey, element: Element, measure: Measure, claim: Claim, within: Within): boolean {
  const { frame, isDeclared, isPlain } = claim;
  const { whole, heading, holdMain } = survey;
  const [isLinks, isProse] = [isMostlyLinks(measure), whole.prose > whole.size / 2];
  const isPart = within.item || survey.isRepeated(element);
  // Within `<main>`, a name such as "card-footer" or "job-advert" is that of a piece of the content.
  const isTrusted = isDeclared || isPlain || !within.main;
  switch (frame) {
    case 'header':
      return !isPart && !survey.isAfterHeading(measure) && (isLinks || (isTrusted && (heading >= 0 || !within.main)));
    case 'footer':
      return !isPart && measure.last > heading && (isTrusted || isLinks || survey.hasLine(measure, isCopyright));
    case 'menu':
      return isDeclared || isLinks;
    case 'sidebar':
      return !survey.isRepeated(element) && (isLinks || !(within.main || within.item));
    case 'related':
      return (isLinks || isPlain === true) && (!survey.isHome || isProse);
    default:
      return !survey.isRepeated(element) && (isDeclared || isPlain || (!within.main && (holdMain.size > 0 || isProse)));
  }
}

/** Whether an element is what it claims to be. A restaurant's "menu" and a sidebar with the price are content. */
function isTrue(survey: Survey, element: Element, claim: Claim, within: Within): boolean {
  const { frame, isDeclared, isPlain } = claim;
  const { measures, whole, heading, holdMain } = survey;
  const measure = measures.get(element);
  if (!measure) return isDeclared || !(within.item || within.main);
  if (holdMain.has(element) || measure.size === whole.size || holdsLine(measure, heading)) return false;
  if (frame === 'unseen') return true;
  // A site's own header or footer may show a basket or an offer.
  const isSiteWide = frame !== 'sidebar' && ((isDeclared && !within.main) || isPlain);
  if (!isSiteWide && survey.hasLine(measure, hasPrice)) return false;
  if (frame === 'sidebar' && !isMostlyLinks(measure) && survey.hasLine(measure, hasDate)) return false;
  if (!isDeclared && frame !== 'footer' && within.main && survey.holdDocuments.has(element)) return false;
  if (isDeclared && holdMain.size > 0 && !within.main) return true;
  if (measure.prose > whole.prose / 2 && measure.prose > whole.size / 4 && element.name !== 'footer') return false;
  const mayBeBulk = frame === 'footer' || (frame === 'menu' && isDeclared && !within.main);
  return (mayBeBulk || !survey.isBulk(measure)) && fits(survey, element, measure, claim, within);
}

function markFrames(
  survey: Survey,
  frames: Map<Element, Frame>,
  node: ParentNode,
  outer: Frame | undefined,
  within: Within,
): void {
  for (const child of node.children) {
    if (!isTag(child)) continue;
    const claim = outer ? undefined : claimOf(child);
    const frame = claim && isTrue(survey, child, claim, within) ? claim.frame : outer;
    if (frame) frames.set(child, frame);
    const inner = { main: within.main || isMain(child), item: within.item || ITEMS.has(child.name) };
    markFrames(survey, frames, child, frame, inner);
  }
}

/** The frame of each element that lies in a part of it. */
export function findLandmarks(survey: Survey): Map<Element, Frame> {
  const frames = new Map<Element, Frame>();
  markFrames(survey, frames, survey.page.document, undefined, { main: false, item: false });
  return frames;
}
