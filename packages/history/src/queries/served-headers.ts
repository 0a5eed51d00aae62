import { type Headers, header } from '@webtable/content/http';
import { lastingHeaders } from '@webtable/warc';
import { sameAnswer, type Version } from '../schema/model.ts';
import type { Pages, TimedVisit } from './pages.ts';

/** The headers of a whole response that gives `version` at a visit. Those that a 304 left out are filled in. */
export async function servedHeaders(pages: Pages, url: string, visit: TimedVisit, version: Version): Promise<Headers> {
  let headers = lastingHeaders(visit.headers);
  if (visit.status === 304) {
    // A version begins at a 304 if only its drawing differs, so the body may have come with an earlier one.
    let since = version.time;
    for await (const earlier of version.drawn ? pages.versions(url, { at: version.time - 1 }) : []) {
      if (!sameAnswer(earlier, version)) break;
      since = earlier.time;
    }
    const [first] = await pages.visits(url, { at: since, limit: 1 }).toArray();
    headers = [...lastingHeaders(first?.headers).filter(([name]) => header(headers, name) === undefined), ...headers];
  }
  if (version.location && !header(headers, 'location')) headers = [...headers, ['location', version.location]];
  if ((visit.status === 304 || visit.time === version.time) && (header(headers, 'content-type') ?? '') !== version.type)
    headers = [...headers.filter(([name]) => name !== 'content-type'), ['content-type', version.type]];
  return [...headers, ['content-length', String(version.size)]];
}
