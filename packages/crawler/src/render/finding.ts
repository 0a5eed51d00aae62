// What one drawing shows of whether its page, and the others of its kind, need drawing.
import { header, isSuccess } from '@webtable/content/http';
import type { Drawing } from '../fetch/browser/drawing.ts';
import { Fault } from '../fetch/faults.ts';
import { domainOf } from '../sites/scope.ts';
import { type Addition, digestOf, mayBeBanner } from './additions.ts';
import { lastingUrl } from './cache-busters.ts';

/** A `banner` is a digest of what may be the same on every page of a kind. Then a few of them stand for the rest. */
export type Finding = 'needed' | 'nothing' | { readonly banner: string };

/** What a page asks its own site for may alter it later, though it does not now. */
export function findingOf(
  url: string,
  { requests }: Drawing,
  addition: Addition | undefined,
): { ofKind: Finding; isPageNeeded: boolean } {
  const domain = domainOf(new URL(url).hostname);
  const data = requests.filter((made) => made.type === 'data' && domainOf(new URL(made.url).hostname) === domain);
  if (addition) {
    const isBanner =
      mayBeBanner(addition) && (data.length === 0 || addition.words.length + addition.links.length === 0);
    return { ofKind: isBanner ? { banner: digestOf([addition, jsonIn(data)]) } : 'needed', isPageNeeded: true };
  }
  const json = jsonIn(data);
  return {
    ofKind: json.length > 0 ? { banner: digestOf(json) } : 'nothing',
    isPageNeeded: json.length > 0 || data.some(({ method }) => method === 'GET'),
  };
}

/** The URLs that answered with JSON. A report to a counter of visits seldom does. */
function jsonIn(requests: Drawing['requests']): string[] {
  const answered = requests.filter(
    ({ result }) =>
      typeof result === 'object' &&
      !(result instanceof Fault) &&
      isSuccess(result.status) &&
      /json/i.test(header(result.headers, 'content-type') ?? ''),
  );
  return [...new Set(answered.map(({ url }) => lastingUrl(url)))].sort();
}
