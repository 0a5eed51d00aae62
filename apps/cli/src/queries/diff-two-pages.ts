import { formatTime, type History } from '@webtable/history';
import { type ComparedPage, pageToCompare } from '@webtable/history/queries';
import { tell } from '../terminal/output.ts';
import { printPart } from './print-diff.ts';

async function pageAt({ pages }: History, typed: string, at: number | undefined): Promise<ComparedPage> {
  const url = await pages.resolve(typed);
  const page = await pageToCompare(pages, url, at);
  if (page.url !== url) tell(`${url} redirects to ${page.url}, which is compared in its place.`);
  const [visit] = await pages.visits(page.url, { at, limit: 1 }).toArray();
  if (visit && !visit.state) tell(`The last visit to ${page.url} failed, so an earlier version is compared.`);
  return page;
}

export async function diffTwoPages(
  history: History,
  typed: readonly [string, string],
  { from, to }: { from?: number; to?: number },
  json: boolean | undefined,
): Promise<void> {
  const [first, second] = [await pageAt(history, typed[0], from ?? to), await pageAt(history, typed[1], to)];
  const differences = await history.compare(first, second);
  if (differences.length === 0) return tell(`${first.url} and ${second.url} are the same, apart from their addresses.`);
  const [firstTime, secondTime] = [formatTime(first.version.time), formatTime(second.version.time)];
  const heading = json
    ? { url: first.url, otherUrl: second.url, from: firstTime, to: secondTime }
    : ([`${first.url}\t${firstTime}`, `${second.url}\t${secondTime}`] as const);
  for (const difference of differences) await printPart(difference, heading);
}
