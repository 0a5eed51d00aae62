// Finds the frame that a page names: by tags and roles, and by ids and classes. Each name is checked against the page.
import type { Element, ParentNode } from 'domhandler';
import type { Frame } from './blocks.ts';
import { elementsIn, holdsLine, isMostlyLinks } from './measures.ts';
import { isMain, type Survey } from './survey.ts';

interface Claim {
  readonly frame: Frame;
  /** Set if it comes from a tag or a role, which mean one thing. Ids and classes are used loosely. */
  readonly isDeclared: boolean;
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
  ['banner', word('cookies? ?(?:banner|bar|notice|consent|popup)|consent|modal|popup|newsletter|advert\\w*|ads?')],
  ['related', word('related|recommended|recommendations|trending|popular|share|sharing|social')],
  ['menu', word('nav|navbar|navigation|\\w*menu|breadcrumbs?|toc|toolbar|pagination')],
  ['sidebar', word('side ?bar')],
  ['header', word('header|masthead|top ?bar|banner')],
];

/** `SiteFooter_links` gives "site footer links". Names such as `has-sidebar` and `md:flex` are no name of the element. */
function wordsIn({ name, attribs }: Element): string {
  return `${name === 'section' ? '' : (attribs.id ?? '')} ${attribs.class ?? ''}`
    .slice(0, 1000)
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
  return /(?:^|;)\s*(?:display\s*:\s*none|(?:left|top)\s*:\s*-\d{4})/i.test(style);
}

function claimOf(element: Element): Claim | undefined {
  if (isUnseen(element)) return { frame: 'unseen', isDeclared: true };
  const declared = DECLARED.get(element.attribs.role?.trim().toLowerCase() ?? '') ?? DECLARED.get(element.name);
  if (declared) return { frame: declared, isDeclared: true };
  // The ids of a text's own headings and sections come from their words, such as "advertising" or "consent".
  if (/^(?:h\d|p)$/.test(element.name) || (!element.attribs.id && !element.attribs.class)) return undefined;
  const words = wordsIn(element);
  const frame = NAMED.find(([, pattern]) => pattern.test(words))?.[0];
  return frame && { frame, isDeclared: false };
}

/** Whether an element is what it claims to be. A restaurant's "menu" and a product card's "footer" are content. */
function isTrue(survey: Survey, element: Element, { frame, isDeclared }: Claim, within: Within): boolean {
  const { measures, whole, heading, holdMain } = survey;
  const measure = measures.get(element);
  if (!measure) return isDeclared || !(within.item || within.main);
  if (holdMain.has(element) || measure.size === whole.size || holdsLine(measure, heading)) return false;
  const isBesideMain = isDeclared && holdMain.size > 0 && !within.main;
  if (isBesideMain) return true;
  if (measure.prose > whole.prose / 2 && measure.prose > whole.size / 4 && element.name !== 'footer') return false;
  const [isLinks, isRepeated] = [isMostlyLinks(measure), survey.isRepeated(element)];
  if (frame === 'footer') return !within.item && !isRepeated && measure.last > heading;
  if (frame === 'header')
    return !within.item && !isRepeated && !survey.isAfterHeading(measure) && (heading >= 0 || isLinks || !within.main);
  if (
    survey.isBulk(measure) &&
    (within.main || isLinks || !isDeclared) &&
    !(frame === 'menu' && isDeclared && !within.main)
  )
    return false;
  if (frame === 'menu') return isDeclared || isLinks;
  if (frame === 'sidebar') return !isRepeated && (isLinks || !(within.main || within.item));
  if (frame === 'related') return isLinks && (!survey.isHome || whole.prose > whole.size / 2);
  return !isRepeated;
}

/** The frame of each element that lies in a part of it. */
export function findLandmarks(survey: Survey): Map<Element, Frame> {
  const frames = new Map<Element, Frame>();
  const visit = (node: ParentNode, outer: Frame | undefined, within: Within): void => {
    for (const child of elementsIn(node)) {
      const claim = outer ? undefined : claimOf(child);
      const frame = claim && isTrue(survey, child, claim, within) ? claim.frame : outer;
      if (frame) frames.set(child, frame);
      visit(child, frame, { main: within.main || isMain(child), item: within.item || ITEMS.has(child.name) });
    }
  };
  visit(survey.page.document, undefined, { main: false, item: false });
  return frames;
}
