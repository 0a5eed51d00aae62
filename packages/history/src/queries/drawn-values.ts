// A field that scripts fill in is empty in the page as served. That it is no longer drawn says nothing of its value.
import { pageKey } from '@webtable/engine/web';
import { type FieldValue, listValues, type ValueOptions } from '../fields/values.ts';
import { isSwitch } from '../record/drawing-switch.ts';
import { wasEverDrawn } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { Timeline } from '../record/timeline.ts';

const nameOf = ({ url, time, field }: FieldValue): string => `${time} ${url} ${field}`;

/** Whether a value differs from the one before only because its page stopped being drawn. */
async function isOnlyUndrawn(timeline: Timeline, { time, field }: FieldValue): Promise<boolean> {
  const after = await timeline.at(time);
  const before = after && !after.version.drawn ? await timeline.at(time - 1) : undefined;
  if (!after || !before || !isSwitch(before.version, after.version)) return false;
  const [{ analysis: old }, { analysis: now }] = await timeline.sides(before, after);
  return old !== undefined && now !== undefined && old.fields?.[field] === now.fields?.[field];
}

/** Those values of a page, and the ones that only bring back what it had when it was last drawn. */
async function* madeBySwitches({ tables, sites }: Store, key: string): AsyncGenerator<FieldValue> {
  const timeline = new Timeline(tables, key, await sites.rulesFor(key));
  const last = new Map<string, string | null>();
  for (const value of (await listValues(tables, { under: [{ from: key, to: key }] })).reverse()) {
    if (last.get(value.field) === value.text || (await isOnlyUndrawn(timeline, value))) yield value;
    else last.set(value.field, value.text);
  }
}

/** As `listValues`, without those that only turning drawing off and on has made. */
export async function valuesAcrossSwitches(store: Store, options?: ValueOptions): Promise<FieldValue[]> {
  const { tables } = store;
  const values = await listValues(tables, options);
  if (!(await (await tables.drawings.find())?.keys({ limit: 1 }).toArray())?.length) return values;
  const left = new Set<string>();
  for (const key of new Set(values.map(({ url }) => pageKey(url))))
    if (await wasEverDrawn(tables, key)) for await (const value of madeBySwitches(store, key)) left.add(nameOf(value));
  return values.filter((value) => !left.has(nameOf(value)));
}
