import type { Page } from '@webtable/engine';
import { type CsvTable, withIsoTime } from '@webtable/service/views';
import { startCsv } from '../history/lists.ts';
import { print } from '../terminal/output.ts';

export interface ListFlags {
  readonly json?: boolean;
  readonly csv?: boolean;
}

/** How a list is shown as text, and what is added to an item for text and JSON. */
export interface Format<Item, Shown, Scope> {
  readonly complete: (item: Item, scope: Scope) => Shown | Promise<Shown>;
  readonly lines: (item: Shown) => readonly string[];
}

export const oneLine = <Item>(line: (item: Item) => string): Format<Item, Item, unknown> => ({
  complete: (item) => item,
  lines: (item) => [line(item)],
});

/** Prints a list page by page, and resolves to the number of its items. */
export async function printList<Item, Shown, Scope>(
  pageAt: (cursor: string | undefined) => Promise<Page<Item>>,
  { columns, rows }: CsvTable<Page<Item>, Scope>,
  { complete, lines }: Format<Item, Shown, Scope>,
  scope: Scope,
  { json, csv }: ListFlags,
): Promise<number> {
  let page = await pageAt(undefined);
  const printRow = csv && (await startCsv(columns));
  for (let count = 0; ; page = await pageAt(page.cursor)) {
    count += page.items.length;
    if (printRow) for await (const row of rows(page, scope)) await printRow(row);
    else
      for (const item of page.items) {
        const shown = await complete(item, scope);
        for (const line of json ? [JSON.stringify(shown, withIsoTime)] : lines(shown)) await print(line.trimEnd());
      }
    if (page.cursor === undefined) return count;
  }
}
