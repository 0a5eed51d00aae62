// Cuts the difference between two outlines into edits that can each have a weight of their own.
import { diffLines } from '../diff/lines.ts';
import { type Block, isFrame, type Outline } from './blocks.ts';
import { shapeOf } from './figures.ts';

export type EditedPart = 'text' | 'title' | 'links' | 'images' | 'metadata';

/** Blocks that went, and those that came in their place. All lie in the content, or in one part of the frame. */
export interface BlockEdit {
  readonly part: EditedPart;
  readonly removed: Block[];
  readonly added: Block[];
  /** Set if it is one line in which only figures or dates differ. */
  readonly shape?: string;
  /** The unchanged lines next to it. */
  readonly previous?: string;
  readonly next?: string;
}

type Sides = Pick<BlockEdit, 'removed' | 'added'>;

/** Edits of the blocks that have each key, in order of their first. */
function groupBy({ removed, added }: Sides, keyOf: (block: Block) => string): Map<string, Sides> {
  const groups = new Map<string, Sides>();
  for (const [side, blocks] of [['removed', removed] as const, ['added', added] as const])
    for (const block of blocks) {
      const key = keyOf(block);
      const group = groups.get(key) ?? { removed: [], added: [] };
      groups.set(key, group);
      group[side].push(block);
    }
  return groups;
}

const zoneOf = ({ region }: Block): string => (isFrame(region) ? region : 'content');

/** Takes out the lines in which only figures differ, so that a clock is weighed apart from the words next to it. */
function* split(sides: Sides, around: Omit<BlockEdit, keyof Sides>): Generator<BlockEdit> {
  const paired = new Set<Block>();
  const figures: BlockEdit[] = [];
  for (const [shape, { removed, added }] of groupBy(sides, ({ text }) => shapeOf(text))) {
    // Where a line of that shape was added or removed as well, nothing says which became which.
    if (removed.length !== added.length) continue;
    for (const [index, old] of removed.entries()) {
      const now = added[index] as Block;
      if (old.text === now.text || zoneOf(old) !== zoneOf(now)) continue;
      paired.add(old).add(now);
      figures.push({ ...around, removed: [old], added: [now], shape });
    }
  }
  const rest = (blocks: Block[]): Block[] => blocks.filter((block) => !paired.has(block));
  for (const group of groupBy({ removed: rest(sides.removed), added: rest(sides.added) }, zoneOf).values())
    yield { ...around, ...group };
  yield* figures;
}

function* textEdits(before: readonly Block[], after: readonly Block[]): Generator<BlockEdit> {
  const texts = (blocks: readonly Block[]): string[] => blocks.map(({ text }) => text);
  let [i, j, startI, startJ] = [0, 0, 0, 0];
  for (const { kind, items } of [...diffLines(texts(before), texts(after)), { kind: 'same', items: [] }]) {
    if (kind === 'same' && (i > startI || j > startJ))
      yield* split(
        { removed: before.slice(startI, i), added: after.slice(startJ, j) },
        { part: 'text', previous: after[startJ - 1]?.text, next: after[j]?.text },
      );
    if (kind !== 'added') i += items.length;
    if (kind !== 'removed') j += items.length;
    if (kind === 'same') [startI, startJ] = [i, j];
  }
}

/** The targets that only one side has. One whose own line changed is part of that edit. */
function onlyIn(part: 'links' | 'images', own: Outline, other: Outline, edited: ReadonlySet<Block>): Block[] {
  const others = new Set(other[part].map(({ text }) => text));
  const found = new Map<string, Block>();
  for (const block of own[part]) {
    if (others.has(block.text) || edited.has(own.lines[block.line ?? -1] as Block)) continue;
    const known = found.get(block.text);
    if (!known || isFrame(known.region)) found.set(block.text, block);
  }
  return [...found.values()];
}

/** The text's edits come first, in the page's order. */
export function editsBetween(before: Outline, after: Outline, isShown: (edit: BlockEdit) => boolean): BlockEdit[] {
  const edits = [...textEdits(before.lines, after.lines)].filter(isShown);
  const edited = new Set(edits.flatMap(({ removed, added }) => [...removed, ...added]));
  const titleOf = ({ title }: Outline): Block[] => (title ? [{ text: title, region: 'content' }] : []);
  const title: BlockEdit = { part: 'title', removed: titleOf(before), added: titleOf(after) };
  if (isShown(title)) edits.push(title);
  for (const part of ['links', 'images'] as const) {
    const sides = { removed: onlyIn(part, before, after, edited), added: onlyIn(part, after, before, edited) };
    for (const group of groupBy(sides, zoneOf).values()) edits.push({ part, ...group });
  }
  return edits;
}
