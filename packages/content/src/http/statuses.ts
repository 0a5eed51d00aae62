import { type Headers, header } from './headers.ts';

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
