import { header, type Response } from './model.ts';

/** Whether a response is a 206 whose one range is all of the file. RFC 9110 has a client treat that as a 200. */
export function holdsWholeFile({ status, headers, body }: Pick<Response, 'status' | 'headers' | 'body'>): boolean {
  if (status !== 206) return false;
  const [, last, size] = /^bytes[ =]+0+-(\d+)\/(\d+)$/i.exec(header(headers, 'content-range') ?? '') ?? [];
  if (Number(last) + 1 !== Number(size)) return false;
  // A range counts the bytes as they were sent, and the body is without their encoding.
  const encoded = !/^(?:identity)?$/i.test(header(headers, 'content-encoding') ?? '');
  return encoded ? body.length > 0 : body.length === Number(size);
}
