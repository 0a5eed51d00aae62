import { MANAGED } from './credentials.ts';
import type { ScriptedRequest } from './fetcher.ts';

type RequestHeaders = Readonly<Record<string, string>>;

/** Headers that concern the connection, or that would contradict our user agent. */
const BROWSERS_OWN = /^(?:te$|trailer$|if-range$|proxy-|sec-ch-ua)/;

const cookiesIn = (header = ''): string[] => header.split(/; */).filter(Boolean);
const nameOf = (cookie: string): string => cookie.slice(0, cookie.indexOf('=') + 1);

/** A page's headers under the crawler's `own`. The page still says what it accepts, and its cookies are the newer. */
export function scriptedHeaders({ headers, body }: ScriptedRequest, own: RequestHeaders): Record<string, string> {
  const passed = Object.entries(headers).filter(
    ([name, value]) => !MANAGED.has(name) && !BROWSERS_OWN.test(name) && /^[\t -~\x80-\xff]*$/.test(value),
  );
  const { accept, cookie: pageCookie, ...others } = Object.fromEntries(passed);
  const newer = cookiesIn(pageCookie);
  const names = new Set(newer.map(nameOf));
  const cookie = [...cookiesIn(own.cookie).filter((one) => !names.has(nameOf(one))), ...newer].join('; ');
  return {
    ...others,
    ...own,
    ...(accept && { accept }),
    ...(cookie && { cookie }),
    ...(body && { 'content-length': String(body.length) }),
  };
}
