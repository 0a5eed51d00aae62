import { normaliseUrl } from '@webtable/engine/web';

const DAY_MS = 86_400_000;

/** The present time in milliseconds, or a random fraction. */
const isCacheBuster = (parameter: string): boolean => {
  const value = parameter.slice(parameter.indexOf('=') + 1);
  return /^0\.\d{10,}$/.test(value) || (/^\d{13}$/.test(value) && Math.abs(Number(value) - Date.now()) < DAY_MS);
};

/** The URL under which a page's resource is stored. It leaves out parameters that are new at each request. */
export function lastingUrl(asked: string): string {
  const url = normaliseUrl(asked);
  const mark = url.indexOf('?');
  if (mark < 0) return url;
  const kept = url
    .slice(mark + 1)
    .split('&')
    .filter((parameter) => !isCacheBuster(parameter));
  return kept.length > 0 ? `${url.slice(0, mark)}?${kept.join('&')}` : url.slice(0, mark);
}
