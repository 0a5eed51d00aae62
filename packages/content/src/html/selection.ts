// The rules' CSS selectors, applied to a page's tree.

import type { Element } from 'domhandler';
import { isJsonPath, type Rules } from '../rules.ts';
import { fieldText } from './field-text.ts';
import { PageReader } from './page-reader.ts';
import type { MetadataReader } from './read-metadata.ts';
import { findAll } from './selectors.ts';
import { type PageTree, type Parts, walkHtml } from './tree.ts';

const forHtml = (selectors: readonly string[] = []): string[] => selectors.filter((each) => !isJsonPath(each));

export interface SelectedParts extends Parts {
  readonly unmatched: readonly string[];
}

/** The elements that `ignore` and `only` name. Each is undefined if it has no CSS selector. */
export function selectParts({ document }: PageTree, rules: Rules): SelectedParts {
  const unmatched: string[] = [];
  const find = (selectors: readonly string[]): Set<Element> | undefined => {
    const found = selectors.flatMap((selector) => {
      const elements = findAll(document, selector);
      if (elements.length === 0) unmatched.push(selector);
      return elements;
    });
    return selectors.length > 0 ? new Set(found) : undefined;
  };
  return { ignored: find(forHtml(rules.ignore)), only: find(forHtml(rules.only)), unmatched };
}

/** A `noindex` or a canonical holds for every part of the page, so `only` hides neither. It takes `ignore` to do that. */
export function keepIndexing(
  tree: PageTree,
  { ignored, only }: Parts,
  whole: PageReader,
  selected: MetadataReader,
): void {
  if (!only) return;
  const unignored = ignored ? new PageReader(walkHtml) : whole;
  if (ignored) tree.walk(unignored, { ignored });
  selected.takeIndexing(unignored.metadata);
}

/** The text of each field's first match in the whole page, and the selectors that have none. */
export function readFields(tree: PageTree, rules: Rules): { fields: Record<string, string>; unmatched: string[] } {
  const found: [name: string, text: string][] = [];
  const unmatched: string[] = [];
  for (const [name, selector] of Object.entries(rules.fields ?? {})) {
    if (isJsonPath(selector)) continue;
    const [element] = findAll(tree.document, selector);
    if (element) found.push([name, fieldText(tree, element)]);
    else unmatched.push(selector);
  }
  return { fields: Object.fromEntries(found), unmatched };
}
