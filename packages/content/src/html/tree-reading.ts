// Reads a page through its standard tree, which decides what a page says.
import type { Analysis } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { PageReader } from './page-reader.ts';
import { keepIndexing, readFields, selectParts } from './selection.ts';
import { PageTree, walkHtml } from './tree.ts';

export interface PageReading extends Pick<Analysis, 'fields' | 'unmatched'> {
  readonly whole: PageReader;
  /** What `ignore` and `only` leave, if they have a selector for HTML. */
  readonly selected?: PageReader;
  readonly hasOnly?: boolean;
  /** Set if the end of the page was not read. */
  readonly isCut?: boolean;
}

export function readTree(html: string, rules: Rules): PageReading {
  const tree = new PageTree(html);
  const whole = new PageReader(walkHtml);
  tree.walk(whole);
  const parts = selectParts(tree, rules);
  const selected = parts.ignored || parts.only ? new PageReader(walkHtml) : undefined;
  if (selected) tree.walk(selected, parts);
  if (selected) keepIndexing(tree, parts, whole, selected.metadata);
  const { fields, unmatched: missing } = readFields(tree, rules);
  const unmatched = [...new Set([...parts.unmatched, ...missing])];
  return {
    whole,
    selected,
    hasOnly: parts.only !== undefined,
    isCut: tree.isCut,
    fields: Object.keys(fields).length > 0 ? fields : undefined,
    unmatched: unmatched.length > 0 ? unmatched : undefined,
  };
}
