// The pseudo-classes that ask where an element is among its siblings. Cheerio's own count the siblings again for each
// element, which takes minutes on a long list. These count each parent's children once.
import { type Element, isTag } from 'domhandler';
import nthCheck from 'nth-check';

/** How many siblings come before and after an element: of any name, and of its own. */
type Position = Record<'before' | 'after' | 'sameBefore' | 'sameAfter', number>;

export type Pseudos = Record<string, (element: Element, argument?: string | null) => boolean>;

/** They remember what they have counted, so make new ones for each search. */
export function positionPseudos(): Pseudos {
  const positions = new Map<Element, Position>();
  const positionOf = (element: Element): Position => {
    if (!positions.has(element)) {
      const siblings = element.parent?.children.filter(isTag) ?? [element];
      const [totals, seen] = [new Map<string, number>(), new Map<string, number>()];
      for (const { name } of siblings) totals.set(name, (totals.get(name) ?? 0) + 1);
      for (const [before, sibling] of siblings.entries()) {
        const sameBefore = seen.get(sibling.name) ?? 0;
        const sameAfter = (totals.get(sibling.name) as number) - sameBefore - 1;
        seen.set(sibling.name, sameBefore + 1);
        positions.set(sibling, { before, after: siblings.length - before - 1, sameBefore, sameAfter });
      }
    }
    return positions.get(element) as Position;
  };
  const formulas = new Map<string, (index: number) => boolean>();
  const nth = (count: keyof Position) => (element: Element, argument?: string | null) => {
    const text = argument ?? '';
    const fits = formulas.get(text) ?? nthCheck(text);
    formulas.set(text, fits);
    return fits(positionOf(element)[count]);
  };
  const none =
    (...counts: (keyof Position)[]) =>
    (element: Element) =>
      counts.every((count) => positionOf(element)[count] === 0);
  return {
    'nth-child': nth('before'),
    'nth-last-child': nth('after'),
    'nth-of-type': nth('sameBefore'),
    'nth-last-of-type': nth('sameAfter'),
    'first-of-type': none('sameBefore'),
    'last-of-type': none('sameAfter'),
    'only-of-type': none('sameBefore', 'sameAfter'),
    'only-child': none('before', 'after'),
  };
}
