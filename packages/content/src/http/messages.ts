// What the status and the headers of a response mean.

/** Names in lower case, in the order received. */
export type Headers = readonly (readonly [name: string, value: string])[];

export function header(headers: Headers | undefined, name: string): string | undefined {
  return headers?.findLast(([other]) => other === name)?.[1];
}

export const isGone = (status: number): boolean => status === 404 || status === 410;
export const isSuccess = (status: number): boolean => status >= 200 && status < 300;

/** Whether a response says what the page is, as opposed to failing to. A partial body does not. */
export function isAnswer(status: number): boolean {
  return (status >= 200 && status < 400 && status !== 206) || isGone(status);
}

/**
 * Whether a response is a 206 whose one range is all of the file. RFC 9110 has a client treat that as a 200. Without a
 * body to measure, the headers decide.
 */
export function holdsWholeFile(response: { status: number; headers: Headers; body?: Uint8Array }): boolean {
  const { status, headers, body } = response;
  if (status !== 206) return false;
  const [, last, size] = /^bytes[ =]+0+-(\d+)\/(\d+)$/i.exec(header(headers, 'content-range') ?? '') ?? [];
  if (Number(last) + 1 !== Number(size)) return false;
  // A range counts the bytes as they were sent, and the body is without their encoding.
  const encoded = !/^(?:identity)?$/i.test(header(headers, 'content-encoding') ?? '');
  return !body || (encoded ? body.length > 0 : body.length === Number(size));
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
