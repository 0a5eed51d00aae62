import { expect, test } from 'vitest';
import { diffLines } from './lines.ts';

test('a line that was only respaced is the same, even next to one that was edited', () => {
  expect(
    diffLines(['top', 'One, Two', 'old text', '猫で ある', 'end'], ['top', 'One,Two', 'new text', '猫である', 'end']),
  ).toEqual([
    { kind: 'same', items: ['top', 'One,Two'] },
    { kind: 'removed', items: ['old text'] },
    { kind: 'added', items: ['new text'] },
    { kind: 'same', items: ['猫である', 'end'] },
  ]);
});
