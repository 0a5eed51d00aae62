// Weighs each edit between two versions. An edit is major unless something that was known at the time shows it to be minor.
import { type Passage, passagesOf } from '../diff/passages.ts';
import { isSameText } from '../diff/spacing.ts';
import { type Block, isFrame, type Outline } from './blocks.ts';
import { Churn, marksOf, type PastMarks } from './churn.ts';
import { type BlockEdit, type EditedPart, editsBetween } from './edits.ts';
import {
  hasPrice,
  isCount,
  isSentence,
  isShort,
  isToken,
  type Move,
  movesBetween,
  namesPrice,
  namesVisits,
} from './figures.ts';
import { limits } from './limits.ts';
import { metadataEdits } from './metadata-edits.ts';
import { inFrame, joinReasons, MAJOR, MINOR, PARTS } from './reasons.ts';
import { isRepeated, mayBeRepeated, type SitePage, withoutCopies } from './repeats.ts';
import { areSameImages, stayOnSites } from './targets.ts';
import { hasOtherDate, isAge, isClock, isRevisionDate, isTimestamp, isToday, type Readings } from './times.ts';
import type { Weighed } from './weight.ts';

/** What was known when a change was found. */
export interface Background {
  /** When the two versions were first seen, in microseconds since 1970. */
  readonly times: readonly [before: number, after: number];
  readonly past: PastMarks;
  /** Some other pages of the site. It is called only if they could make a difference. */
  readonly sitePages: () => Promise<readonly SitePage[]>;
}

export interface WeighedPassage extends Weighed {
  readonly part: EditedPart;
  readonly passage: Passage;
  /** Set for a clock or a counter. It is equal on all pages that have that one, whatever each shows. */
  readonly shape?: string;
}

export interface Weighing extends Weighed {
  /** The major ones first. */
  readonly passages: Iterable<WeighedPassage>;
  /** For the `past` of the page's later changes. */
  readonly marks: readonly string[];
}

/** The reasons of edits that are the same on every page, whatever figures each has. */
const SHAPED: readonly string[] = [MINOR.clock, MINOR.age, MINOR.today, MINOR.counter];

const minor = (reason: string): Weighed => ({ weight: 'minor', reason });
const major = (reason: string): Weighed => ({ weight: 'major', reason });

const textsOf = (blocks: readonly Block[]): string[] => blocks.map(({ text }) => text);
const blocksOf = ({ removed, added }: BlockEdit): Block[] => [...removed, ...added];

const movesOf = ([before, after]: Readings): Move[] => movesBetween(before.text, after.text);

/** One short line in place of another, as "Operational" becomes "Outage". */
const isNewState = ({ removed, added }: BlockEdit): boolean =>
  [removed, added].every((side) => side.length === 1 && Buffer.byteLength(side[0]?.text ?? '') <= limits.stateBytes);

/** Whether the two sides differ only in soft hyphens, joiners and the like. */
function isInvisible({ removed, added }: BlockEdit): boolean {
  const shown = (blocks: readonly Block[]): string[] => blocks.map(({ text }) => text.replace(/\p{Cf}/gu, ''));
  return isSameText(shown(removed), shown(added));
}

class Scales {
  readonly #background: Background;
  readonly #churn: Churn;
  readonly #before: Outline;
  readonly #hasPrices: boolean;
  readonly #contentChars: number;
  readonly #isPartial: boolean;
  #sitePages: readonly SitePage[] | undefined;

  constructor(before: Outline, after: Outline, background: Background) {
    this.#background = background;
    this.#churn = new Churn(background.past);
    this.#before = before;
    this.#contentChars = after.lines.reduce((sum, { text, region }) => sum + (isFrame(region) ? 0 : text.length), 0);
    this.#isPartial = Boolean(before.isPartial || after.isPartial);
    this.#hasPrices = [before, after].some(({ lines }) =>
      lines.some(({ text, region }) => !isFrame(region) && hasPrice(text)),
    );
  }

  async weigh(edit: BlockEdit): Promise<Weighed> {
    if (this.#isPartial) return major(MAJOR.partial);
    const blocks = blocksOf(edit);
    const { region } = blocks[0] as Block;
    if (edit.part === 'title') return this.#before.lines.length > 0 ? minor(MINOR.title) : major(PARTS.title);
    const readings = this.#readingsOf(edit);
    const isNewPrice = readings && movesOf(readings).some(({ isMoney }) => isMoney);
    if (isNewPrice && (region === 'surroundings' || !isFrame(region))) return major(MAJOR.price);
    if (readings && isClock(readings)) return minor(MINOR.clock);
    if (readings && isAge(readings)) return minor(MINOR.age);
    if (readings && region === 'surroundings' && isRevisionDate(readings[1].text)) return major(MAJOR.revised);
    if (isFrame(region)) return minor(inFrame(region));
    if (edit.part !== 'text') return this.#weighTargets(edit);
    if (isInvisible(edit)) return minor(MINOR.invisible);
    if (blocks.some(({ inTable, text }) => inTable && !(readings && namesVisits(text)))) return major(MAJOR.table);
    if (readings && isTimestamp(readings)) return minor(MINOR.clock);
    if (readings && this.#isCounter(edit, readings)) return minor(isToday(readings) ? MINOR.today : MINOR.counter);
    // On a page with a price, what comes and goes may be whether the thing is in stock.
    if (!this.#hasPrices && !isNewState(edit) && this.#churn.comesAndGoes(edit)) return minor(MINOR.flips);
    if (blocks.some((block) => block.region === 'article')) return major(MAJOR.article);
    if (this.#hasPrices || this.#before.isHome || !mayBeRepeated(edit)) return major(PARTS.text);
    this.#sitePages ??= withoutCopies(this.#before, await this.#background.sitePages());
    return isRepeated(edit, this.#sitePages) ? minor(MINOR.repeated) : major(PARTS.text);
  }

  #readingsOf({ shape, removed: [old], added: [now] }: BlockEdit): Readings | undefined {
    if (shape === undefined || !old || !now) return undefined;
    const { times } = this.#background;
    return [
      { text: old.text, time: times[0] },
      { text: now.text, time: times[1] },
    ];
  }

  /** A link, a date other than today's and a number that is labelled as a price are none. */
  #isCounter(edit: BlockEdit, readings: Readings): boolean {
    if (!this.#churn.movesAtEveryVisit(edit) || edit.added[0]?.isLink) return false;
    if (hasOtherDate(readings)) return isToday(readings);
    const [{ text }, moves] = [readings[1], movesOf(readings)];
    if (!this.#before.isPage) return !namesPrice(text) && moves.every(isToken);
    const isPlain = namesVisits(text) || moves.every((move) => move.isDuration || isToken(move));
    // A page that says little else is there for this number.
    if (!isPlain && (isSentence(text) || text.length > this.#contentChars / 2)) return false;
    const { shape = '', previous = '', next = '' } = edit;
    const isBare = !/\p{L}{3}/u.test(shape);
    const labels = isBare ? [previous, next].filter(isShort) : hasPrice(text) ? [] : [shape];
    return !labels.some(namesPrice) && moves.every(isCount);
  }

  #weighTargets(edit: BlockEdit): Weighed {
    if (this.#churn.movesAtEveryVisit(edit)) return minor(MINOR.address);
    if (this.#churn.comesAndGoes(edit)) return minor(MINOR.flips);
    const [old, now] = [textsOf(edit.removed), textsOf(edit.added)];
    // An article is read for its words, which are the same.
    const inArticle = blocksOf(edit).every(({ region }) => region === 'article');
    if (edit.part === 'links')
      return inArticle && stayOnSites(old, now, textsOf(this.#before.links)) ? minor(MINOR.link) : major(PARTS.links);
    if (areSameImages(old, now)) return minor(MINOR.imageAddress);
    return inArticle ? minor(MINOR.image) : major(PARTS.images);
  }
}

function* passagesIn({ part, removed, added }: BlockEdit): Generator<Passage> {
  if (part !== 'links' && part !== 'images') return yield* passagesOf(textsOf(removed), textsOf(added));
  for (const { text } of removed) yield [{ kind: 'removed', text }];
  for (const { text } of added) yield [{ kind: 'added', text }];
}

/** Undefined if the outlines are equal, so that the two bodies differ in something that cannot be shown. */
export async function weigh(before: Outline, after: Outline, background: Background): Promise<Weighing | undefined> {
  const edits = editsBetween(before, after, ({ removed, added }) => !isSameText(textsOf(removed), textsOf(added)));
  const scales = new Scales(before, after, background);
  const weighed: (readonly [BlockEdit, Weighed])[] = [...metadataEdits(before, after)];
  for (const edit of edits) weighed.push([edit, await scales.weigh(edit)]);
  weighed.sort(([, a], [, b]) => Number(a.weight === 'minor') - Number(b.weight === 'minor'));
  const first = weighed[0]?.[1];
  if (!first) return undefined;
  function* passages(): Generator<WeighedPassage> {
    for (const [edit, own] of weighed) {
      const shape = SHAPED.includes(own.reason) ? edit.shape : undefined;
      for (const passage of passagesIn(edit)) yield { ...own, part: edit.part, passage, shape };
    }
  }
  const overall = first.weight === 'major' ? first : minor(joinReasons(weighed.map(([, { reason }]) => reason)));
  return { ...overall, passages: passages(), marks: marksOf(edits) };
}
