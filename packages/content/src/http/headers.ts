/** Names in lower case, in the order received. */
export type Headers = readonly (readonly [name: string, value: string])[];

export function header(headers: Headers | undefined, name: string): string | undefined {
  return headers?.findLast(([other]) => other === name)?.[1];
}

/** In milliseconds. HTTP's dates are in GMT even where they name no zone, which `Date.parse` would take for local time. */
export const parseHttpDate = (text: string): number =>
  Date.parse(/(?:GMT|UTC?|Z|[ECMP][SD]T|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`);

/** When a server says that it answered, to the nearest second, in microseconds since 1970. A cache adds its `Age`. */
export function servedTime(headers: Headers | undefined): number | undefined {
  const date = header(headers, 'date') ?? '';
  const ms = parseHttpDate(date) + 1000 * (Number(header(headers, 'age')) || 0);
  return /\d:\d\d:\d/.test(date) && Number.isSafeInteger(ms * 1000) ? (ms + 500) * 1000 : undefined;
}

/** A URL from a header, which holds one byte in each character, with the bytes beyond ASCII percent-encoded. */
export const escapeHighBytes = (url: string): string =>
  url.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
