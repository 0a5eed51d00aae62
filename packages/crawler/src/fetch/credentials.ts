import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Headers } from '@webtable/content/http';
import { invalid, quote } from '@webtable/content/input';
import { normaliseUrl } from '@webtable/engine/web';
import { Cookie, CookieJar } from 'tough-cookie';
import { BoundedCache } from '../bounded-cache.ts';
import { limits } from '../limits.ts';
import { isFor, type SavedCookie } from './cookie-file.ts';

export interface Login {
  /**
   * Request headers. Any but a few harmless ones, such as `Accept-Language`, is taken for a credential: it goes only to
   * the seeds' origins, and is never stored.
   */
  readonly headers?: Readonly<Record<string, string>>;
  /** Cookies to start with, which go only to the seeds' origins too. */
  readonly cookies?: readonly SavedCookie[];
}

const PLAIN = new Set(['accept', 'accept-language', 'cache-control', 'dnt', 'from', 'pragma', 'sec-gpc', 'user-agent']);
export const MANAGED: ReadonlySet<string> = new Set([
  'accept-encoding',
  'connection',
  'content-length',
  'expect',
  'host',
  'if-modified-since',
  'if-none-match',
  'keep-alive',
  'range',
  'transfer-encoding',
  'upgrade',
]);

export function splitHeaders(headers: Login['headers'] = {}): Record<'plain' | 'secret', Record<string, string>> {
  const split: ReturnType<typeof splitHeaders> = { plain: {}, secret: {} };
  for (const [typed, value] of Object.entries(headers)) {
    const name = typed.toLowerCase();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw invalid(`The header ${quote(typed)} has a character that HTTP does not allow.`);
    }
    if (MANAGED.has(name)) throw invalid(`The header ${quote(typed)} is one that the crawler sets itself.`);
    split[PLAIN.has(name) ? 'plain' : 'secret'][name] = value;
  }
  return split;
}

/** Secret headers and cookies, in memory only. Each origin has a jar of its own, so no cookie ever passes to another. */
export class Credentials {
  readonly #logins = new Map<string, { readonly headers: Record<string, string>; readonly jar: CookieJar }>();
  readonly #jars = new BoundedCache<CookieJar>(limits.cookieJars);

  /** User info in a URL becomes its origin's basic authorisation. */
  constructor(urls: readonly URL[], { headers, cookies = [] }: Login) {
    const { secret } = splitHeaders(headers);
    for (const url of urls) {
      const { origin, hostname } = new URL(normaliseUrl(url));
      const user = url.username && Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64');
      const own = { ...this.#logins.get(origin)?.headers, ...(user && { authorization: `Basic ${user}` }), ...secret };
      const saved = cookies.filter((cookie) => isFor(hostname, cookie));
      if (Object.keys(own).length === 0 && saved.length === 0) continue;
      const jar = newJar();
      for (const { name: key, value, path, secure } of saved)
        jar.setCookieSync(new Cookie({ key, value, path, secure }), origin, { ignoreError: true });
      this.#logins.set(origin, { headers: own, jar });
    }
  }

  has(url: string): boolean {
    return this.#logins.has(new URL(url).origin);
  }

  /**
   * Whether a page at the origin `initiator` may have the credentials and cookies of `url` sent along. Otherwise any
   * site could act as the user at a seed, and one site's cookies would show in the pages of another.
   */
  mayUse(initiator: string, { origin }: URL): boolean {
    return initiator === origin || (this.#logins.has(initiator) && this.#logins.has(origin));
  }

  headersFor({ origin, href }: URL): Record<string, string> {
    const headers = this.#logins.get(origin)?.headers ?? {};
    const cookie = [headers.cookie, this.#jar(origin)?.getCookieStringSync(href)].filter(Boolean).join('; ');
    return cookie ? { ...headers, cookie } : headers;
  }

  /** Keeps the cookies that a response sets. */
  remember({ origin, href }: URL, headers: Headers): void {
    const sent = headers
      .filter(([name, value]) => name === 'set-cookie' && value.length <= 4096)
      .slice(0, limits.cookiesPerJar);
    if (sent.length === 0) return;
    const jar = this.#jar(origin) ?? newJar();
    if (!this.#logins.has(origin)) this.#jars.set(origin, jar);
    for (const [, value] of sent) jar.setCookieSync(value, href, { ignoreError: true });
    jar.store.getAllCookies((_, all = []) => {
      for (const { domain, path, key } of all.slice(limits.cookiesPerJar))
        jar.store.removeCookie(domain, path, key, () => {});
    });
  }

  #jar(origin: string): CookieJar | undefined {
    return this.#logins.get(origin)?.jar ?? this.#jars.get(origin);
  }
}

function newJar(): CookieJar {
  return new CookieJar(undefined, { looseMode: true });
}
