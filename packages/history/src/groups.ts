/** The items in order, `size` at a time. The last group may be smaller, but none is empty. */
export async function* inGroups<T>(items: Iterable<T> | AsyncIterable<T>, size: number): AsyncGenerator<T[]> {
  const group: T[] = [];
  for await (const item of items) if (group.push(item) >= size) yield group.splice(0);
  if (group.length > 0) yield group;
}
