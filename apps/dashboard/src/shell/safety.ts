import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { isOwnerOnly } from '../components/owner-only.ts';
import type { Env, RequestContext } from './env.ts';
import { originOf } from './origin.ts';

type Middleware = MiddlewareHandler<Env>;

/** Set on every response that does not set its own, as archived ones do. */
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; script-src 'self'; img-src 'self' data:; " +
    "frame-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-cache',
};

/** `hostname` is spelled as `URL` gives it. */
export function isLoopback(hostname: string): boolean {
  return /^(?:127(?:\.\d+){3}|\[::1\]|(?:.+\.)?localhost\.?)$/.test(hostname);
}

const defaultHeaders: Middleware = async (c, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) if (!c.res.headers.has(name)) c.res.headers.set(name, value);
};

/** Another site's name can be pointed at this machine, which would let its scripts read the dashboard. */
const loopbackOnly: Middleware = (c, next) => {
  const host = c.req.header('host') ?? new URL(c.req.url).host;
  if (isLoopback(URL.parse(`http://${host}`)?.hostname ?? '')) return next();
  throw new HTTPException(421, {
    message: 'The Host header does not name this machine. Use localhost, or serve with --token to use other names.',
  });
};

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Any name may be used with a token, since a browser sends the cookie only to the name that set it. */
function tokenOnly(token: string | undefined, readToken: string | undefined): Middleware {
  const same = (given: string | undefined, wanted: string | undefined): boolean =>
    given !== undefined && wanted !== undefined && timingSafeEqual(digest(given), digest(wanted));
  const fits = (given: string | undefined): given is string => same(given, token) || same(given, readToken);
  return async (c, next) => {
    const url = new URL(c.req.url);
    // Cookies are shared by all the ports of a host.
    const cookie = `webtable-${url.port}`;
    const inUrl = c.req.query('token');
    const bearer = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const given = [inUrl, bearer, getCookie(c, cookie)].find(fits);
    if (fits(inUrl) && c.req.method === 'GET' && c.req.header('accept')?.includes('text/html')) {
      setCookie(c, cookie, inUrl, { httpOnly: true, sameSite: 'Lax', secure: originOf(c).startsWith('https:') });
      url.searchParams.delete('token');
      return c.redirect(url.pathname.replace(/^\/+/, '/') + url.search, 303);
    }
    c.set('readOnly', !same(given, token));
    if (given !== undefined || url.pathname.startsWith('/assets/')) return next();
    c.header('WWW-Authenticate', 'Bearer realm="Webtable"');
    throw new HTTPException(401, { message: 'This dashboard needs the token that it was started with.' });
  };
}

const isRead = (c: RequestContext): boolean => c.req.method === 'GET' || c.req.method === 'HEAD';

/** The tables that hold alerts, settings, rules, the names of what was erased, and crawls' warnings, which may quote those. */
const OWNER_TABLES = ['webtable.alerts', 'webtable.sites', 'webtable.rules', 'webtable.erased', 'webtable.runs'];

const readersOnlyLook: Middleware = (c, next) => {
  if (!c.var.readOnly) return next();
  if (!isRead(c)) throw new HTTPException(403, { message: 'The read token lets you look, and change nothing.' });
  if (
    isOwnerOnly(c.req.path) ||
    (/^(?:\/api)?\/table/.test(c.req.path) && OWNER_TABLES.includes(c.req.query('table') ?? ''))
  )
    throw new HTTPException(403, { message: 'The read token does not open settings, rules or alerts.' });
  return next();
};

/** Browsers say where a request comes from. One that says nothing is from a program, which no other site controls. */
const sameOriginWrites: Middleware = (c, next) => {
  const [site, origin] = [c.req.header('sec-fetch-site'), c.req.header('origin')];
  const own = site ? site === 'same-origin' : !origin || URL.parse(origin)?.host === new URL(c.req.url).host;
  if (own || isRead(c)) return next();
  throw new HTTPException(403, { message: 'A request from another origin may not change anything here.' });
};

export function safety(token: string | undefined, readToken?: string): Middleware[] {
  const admits = (token ?? readToken) === undefined ? loopbackOnly : tokenOnly(token, readToken);
  return [defaultHeaders, admits, sameOriginWrites, readersOnlyLook];
}
