import { isSuccess } from '@webtable/content/http';
import { type History, servedHeaders, type Version } from '@webtable/history';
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
  const headers = await servedHeaders(pages, url, { time: version.time, status: 304 }, version);
  return body && { status: version.status, headers, body };
}

/** The response in force, if it has content and a visit has confirmed it since a time. */
export async function responseSince(history: History, url: string, since: number): Promise<PageResponse | undefined> {
  const pages = history.pages.exact;
  const summary = await pages.summary(url);
  const version = summary && summary.failures === 0 && summary.lastVisit >= since && (await pages.version(url));
  return version && isSuccess(version.status) ? storedResponse(history, url, version) : undefined;
}
