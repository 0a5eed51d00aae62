// Parameters that differ from one visit to the next while the URL leads to the same thing. A server may need them, so
// they are left out only of what is compared.
import { anyGlob } from '../input/glob.ts';
import type { Rules } from '../rules.ts';

/** Each is matched against a whole `name=value`. */
const TOKEN =
  /^(?:(?:[\w-]{0,40}[_-])?(?:wp)?nonce|[\w-]{0,40}[cx]srf[\w-]*|_*(?:(?:access|auth|authenticity|form|requestverification|security|session)[_-]?)?token|form_key|sesskey|x-(?:amz|goog)-(?:credential|date|expires|security-token|signature)|_|cache[_-]?bust(?:er)?|nocache)=/i;
const EMBEDDED_BUSTER = /^(?:(?:cb|rand|random|rnd)=|(?:(?:v|ver|t|ts|time|timestamp)=)?1\d{9}(?:\d{3}|\.\d+)?$)/i;
/** These say which thing is meant, as in `watch?v=`, unless the path has said so. */
const IMAGE_FILE_BUSTER =
  /^(?:(?:v|ver|version|rev|t|ts|time|timestamp|cb|rand|random|rnd|hash|itok|expires|signature|sig)=|[\da-f.]+$)/i;
const IMAGE_FILE = /\.(?:avif|bmp|gif|ico|jpe?g|png|svg|webp)$/i;

/**
 * Returns a function that takes tokens and cache-busters out of a URL, except those in `keepParams`. An `embedded` URL
 * is that of a part of the page, such as an image or a frame.
 */
export function tokenRemover({ keepParams = [] }: Rules): (url: string, embedded: boolean) => string {
  const kept = keepParams.length > 0 ? anyGlob(keepParams.map((name) => name.toLowerCase())) : undefined;
  const remove = (url: string, embedded: boolean): string => {
    const mark = url.indexOf('?');
    if (mark < 0) return url;
    const path = url.slice(0, mark);
    const isImageFile = IMAGE_FILE.test(path);
    const varies = (each: string): boolean =>
      TOKEN.test(each) || (embedded && EMBEDDED_BUSTER.test(each)) || (isImageFile && IMAGE_FILE_BUSTER.test(each));
    const parameters = url
      .slice(mark + 1)
      .split('&')
      .filter((each) => !varies(each) || kept?.((each.split('=', 1)[0] as string).toLowerCase()));
    return parameters.length > 0 ? `${path}?${parameters.join('&')}` : path;
  };
  // A route has a query of its own.
  return (url, embedded) =>
    url.includes('#')
      ? url
          .split('#')
          .map((part) => remove(part, embedded))
          .join('#')
      : remove(url, embedded);
}
