import type { RequestContext } from './env.ts';

/** Each proxy on the way adds to a list, which starts with what the client used. */
const first = (list: string | undefined): string | undefined => list?.split(',')[0]?.trim();

/** The scheme and host by which the client knows the dashboard. Behind a proxy, they are not the request's own. */
export function originOf(c: RequestContext): string {
  const own = new URL(c.req.url);
  const protocol = first(c.req.header('x-forwarded-proto'))?.toLowerCase() === 'https' ? 'https:' : own.protocol;
  const host = first(c.req.header('x-forwarded-host')) ?? '';
  const forwarded = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`${protocol}//${host}`) : null;
  return (forwarded ?? new URL(`${protocol}//${own.host}`)).origin;
}
