import { unescape as unescapeText } from 'node:querystring';
import { isSuccess } from '@webtable/content/http';
import { limits } from '../limits.ts';
import type { Payload, Post, Refusal, Transport } from './transport.ts';

const postByFetch: Post = async (url, request) => {
  const { status, headers, body } = await fetch(url, { ...request, method: 'POST', redirect: 'manual' }).catch(
    (error: Error) => {
      const { code = error.name } = (error.cause ?? {}) as NodeJS.ErrnoException;
      throw new Error(`The connection failed: ${code}.`);
    },
  );
  await body?.cancel();
  const wait = headers.get('retry-after') ?? '';
  const retryAfterMs = /^[\d.]+$/.test(wait) ? Number(wait) * 1000 : Date.parse(wait) - Date.now();
  return { status, retryAfterMs: retryAfterMs >= 0 ? retryAfterMs : undefined };
};

function refusalOf(host: string, status: number, retryAfterMs: number | undefined): Refusal {
  const answered = `${host} answered ${status}`;
  if (status >= 500 || status === 408 || status === 429) {
    const wait = retryAfterMs ? `, and asked for a wait of ${Math.ceil(retryAfterMs / 1000)} s` : '';
    return { why: `${answered}${wait}.`, cause: 'passing', retryAfterMs };
  }
  if (status < 400) return { why: `${answered}, and redirects are not followed.`, cause: 'target' };
  if (status === 400 || status === 413 || status === 422)
    return { why: `${answered}. Check that it takes this kind of message.`, cause: 'message' };
  return { why: `${answered}. Check that its URL is right, and still in use.`, cause: 'target' };
}

/** A user and password in the address are sent as Basic authentication. It throws only when the signal stops it. */
export async function postPayload(
  address: string,
  { body, headers, query = {} }: Payload,
  { signal, post = postByFetch }: Transport,
): Promise<Refusal | undefined> {
  const { username, password, origin, pathname, search, host } = new URL(address);
  const login = username || password ? unescapeText(`${username}:${password}`) : undefined;
  const url = new URL(origin + pathname + search);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const timeout = AbortSignal.timeout(limits.timeoutMs);
  try {
    const { status, retryAfterMs } = await post(url, {
      headers: {
        'content-type': 'application/json',
        ...headers,
        ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
      },
      body,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    return isSuccess(status) ? undefined : refusalOf(host, status, retryAfterMs);
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.aborted)
      return { why: `${host} did not answer within ${limits.timeoutMs / 1000} seconds.`, cause: 'timeout' };
    return { why: `${host} could not be reached. ${(error as Error).message}`, cause: 'passing' };
  }
}
