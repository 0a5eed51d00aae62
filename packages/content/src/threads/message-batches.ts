// A message between threads costs more than the small page in it, so several travel together.

/** Items that each have some bytes. The rest travels as JSON, which is quicker to read than a structured clone. */
export type MessageBatch = readonly [json: string, bytes: ArrayBuffer];

export type Packable<T> = readonly [item: T, bytes: Uint8Array];

export function pack<T>(items: readonly Packable<T>[]): MessageBatch {
  const all = Buffer.allocUnsafeSlow(items.reduce((sum, [, bytes]) => sum + bytes.length, 0));
  let end = 0;
  const listed = items.map(([item, bytes]) => {
    all.set(bytes, end);
    end += bytes.length;
    return [item, end];
  });
  return [JSON.stringify(listed), all.buffer as ArrayBuffer];
}

export function unpack<T>([json, bytes]: MessageBatch): [item: T, bytes: Buffer][] {
  let start = 0;
  return (JSON.parse(json) as [T, number][]).map(([item, end]) => {
    const own = Buffer.from(bytes, start, end - start);
    start = end;
    return [item, own];
  });
}
