/** Joins sorted streams into one, and closes them all when it ends. */
export async function* mergeSorted<T>(
  streams: readonly AsyncIterable<T>[],
  comesFirst: (a: T, b: T) => boolean,
): AsyncGenerator<T> {
  const iterators = streams.map((stream) => stream[Symbol.asyncIterator]());
  try {
    const heads = new Map<AsyncIterator<T>, T>();
    const advance = async (iterator: AsyncIterator<T>): Promise<void> => {
      const { done, value } = await iterator.next();
      if (done) heads.delete(iterator);
      else heads.set(iterator, value);
    };
    for (const iterator of iterators) await advance(iterator);
    while (heads.size > 0) {
      const [iterator, item] = [...heads].reduce((best, each) => (comesFirst(each[1], best[1]) ? each : best));
      yield item;
      await advance(iterator);
    }
  } finally {
    for (const iterator of iterators) await iterator.return?.();
  }
}
