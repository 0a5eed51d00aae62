import { header, isSuccess } from '@webtable/content/http';
import type { History, Version } from '@webtable/history';
import type { PageResponse } from '../fetch/browser/drawing.ts';
import { unlessLost } from '../scripted/empty-pages.ts';

/** The response that a version came in, or undefined if its body is lost. */
export async function storedResponse(
  history: History,
  url: string,
  version: Version,
): Promise<PageResponse | undefined> {
  const pages = history.pages.exact;
  const body = await pages.body(url, version).catch(unlessLost);
  // A version begins at a 304 if only its drawing differs, and those headers do not describe the body.
  const [visit] = await pages.visits(url, { at: version.time, limit: 1 }).toArray();
  const kept = visit?.status === 304 ? [] : (visit?.headers ?? []);
  const type =
    header(kept, 'content-type') === undefined && version.type ? [['content-type', version.type] as const] : [];
  return body && { status: version.status, headers: [...kept, ...type], body };
}

/** The response in force, if it has content and a visit has confirmed it since a time. */
export async function responseSince(history: History, url: string, since: number): Promise<PageResponse | undefined> {
  const pages = history.pages.exact;
  const summary = await pages.summary(url);
  const version = summary && summary.failures === 0 && summary.lastVisit >= since && (await pages.version(url));
  return version && isSuccess(version.status) ? storedResponse(history, url, version) : undefined;
}
