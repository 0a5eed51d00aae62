import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import type { Env } from './env.ts';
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
function tokenOnly(token: string): Middleware {
  const wanted = digest(token);
  const fits = (given: string | undefined): boolean => given !== undefined && timingSafeEqual(digest(given), wanted);
  return async (c, next) => {
    const url = new URL(c.req.url);
    // Cookies are shared by all the ports of a host.
    const cookie = `webtable-${url.port}`;
    const inUrl = fits(c.req.query('token'));
    if (inUrl && c.req.method === 'GET' && c.req.header('accept')?.includes('text/html')) {
      setCookie(c, cookie, token, { httpOnly: true, sameSite: 'Lax', secure: originOf(c).startsWith('https:') });
      url.searchParams.delete('token');
      return c.redirect(url.pathname.replace(/^\/+/, '/') + url.search, 303);
    }
    const bearer = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (inUrl || fits(bearer) || fits(getCookie(c, cookie)) || url.pathname.startsWith('/assets/')) return next();
    c.header('WWW-Authenticate', 'Bearer realm="Webtable"');
    throw new HTTPException(401, { message: 'This dashboard needs the token that it was started with.' });
  };
}

/** Browsers say where a request comes from. One that says nothing is from a program, which no other site controls. */
const sameOriginWrites: Middleware = (c, next) => {
  const [site, origin] = [c.req.header('sec-fetch-site'), c.req.header('origin')];
  const own = site ? site === 'same-origin' : !origin || URL.parse(origin)?.host === new URL(c.req.url).host;
  if (own || c.req.method === 'GET' || c.req.method === 'HEAD') return next();
  throw new HTTPException(403, { message: 'A request from another origin may not change anything here.' });
};

export function safety(token: string | undefined): Middleware[] {
  return [defaultHeaders, token === undefined ? loopbackOnly : tokenOnly(token), sameOriginWrites];
}
