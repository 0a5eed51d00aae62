import type { Headers } from '@webtable/content/http';

/** A page as a browser drew it. */
export interface DrawnPage {
  /** In UTF-8, whatever charset it declares. */
  readonly html: Uint8Array;
  /** A PNG. */
  readonly screenshot?: Uint8Array;
  /** The URLs of the scripts, styles and data that it loaded. */
  readonly loads?: readonly string[];
  /** Set if the visit before took the page to need no drawing, so that what this drawing alters is news. */
  readonly wasPassedOver?: boolean;
}

/** A response. A 304 says that the version in force was seen again. */
export interface Response {
  readonly url: string;
  readonly time: number;
  readonly status: number;
  readonly headers: Headers;
  /** Without transfer or content encoding. */
  readonly body: Uint8Array;
  /** What a browser drew from the body or, after a 304, from the stored one. It counts only for a page with content. */
  readonly drawn?: DrawnPage;
  /** A sentence that says why the page could not be drawn, if that was tried. */
  readonly drawError?: string;
  /** Set if a page loaded it while being drawn, so that it is not a page itself. */
  readonly loaded?: boolean;
  /** Set if a route in the URL's fragment names the page. `drawn` and `drawError` imply it. */
  readonly route?: boolean;
}

/** A visit that got no usable response. */
export interface Failure {
  readonly url: string;
  readonly time: number;
  /** A word such as `timeout`, `robots` or `too-large`. */
  readonly error: string;
  readonly message: string;
  /** Set if a route in the URL's fragment names the page. */
  readonly route?: boolean;
}

export type Capture = Response | Failure;

/** A picture of a page that an archive keeps apart from the page's capture. */
export interface Screenshot {
  readonly url: string;
  /** When it was taken, which is at the capture or soon after. */
  readonly time: number;
  readonly png: Uint8Array;
  /** Otherwise it shows only what fitted in the window. */
  readonly wholePage: boolean;
}

/** It matches anywhere in a name, since archives keep headers under names such as `x-archive-orig-set-cookie`. */
const SECRET = /cookie|authorization|authentication-info|(?:^|-)(?:api-?key|token|secret|session-?id)(?:-|$)/;
const USER_INFO = /(?<=(?:^|<|https?:)\/\/)[^/?#\s>]*@/gi;

/** Without cookies, credentials, and user names and passwords in URLs. */
export function withoutSecrets(headers: Headers): Headers {
  return headers.filter(([name]) => !SECRET.test(name)).map(([name, value]) => [name, value.replace(USER_INFO, '')]);
}

/** These describe the body as it was sent, or the connection, and not the body as it is stored. */
const OF_THE_TRANSFER =
  /^(?:content-(?:length|encoding|md5|digest|range)|(?:repr-)?digest|transfer-encoding|trailer|connection|keep-alive)$/;

/** The headers that are still true of a stored body, and that anyone may see. */
export function lastingHeaders(headers: Headers | undefined): Headers {
  return withoutSecrets(headers ?? []).filter(([name]) => !OF_THE_TRANSFER.test(name));
}
