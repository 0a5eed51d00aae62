// Says how much new rules hide, since a rule that is too wide would otherwise silence a site without a word.
import { summariseOnAnyThread } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { type Area, type Change, type History, isAsset, isLostBody } from '@webtable/history';

/** Rules are tried on the newest versions of this many pages. */
const MAX_PAGES = 10;

const nameOf = ({ url, time }: Change): string => `${time} ${url}`;
const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** A site may have no changes to hide yet. */
async function emptiedNotes({ pages, sites }: History, areas: readonly Area[]): Promise<string[]> {
  let [tried, emptied] = [0, 0];
  for await (const { url, key } of pages.visited(areas)) {
    const version = await pages.version(url);
    if (!version || !isSuccess(version.status) || isAsset(version)) continue;
    try {
      const source = await pages.source(url, version);
      // `only` is meant to leave nothing of some pages.
      const { ignore, ignoreText } = await sites.rulesFor(key);
      if ((await summariseOnAnyThread(source, {})).text.length === 0) continue;
      if ((await summariseOnAnyThread(source, { ignore, ignoreText })).text.length === 0) emptied++;
    } catch (error) {
      if (!isLostBody(error)) throw error;
    }
    if (++tried === MAX_PAGES) break;
  }
  const where = tried === 1 ? 'the page' : `${emptied} of the ${tried} pages`;
  return emptied > 0
    ? [`The rules ignore all the text of ${where} that they were tried on, so no edit to it will be noticed.`]
    : [];
}

/** Call it before `updateDerived` applies new rules, and what it resolves to afterwards. That gives sentences for the user. */
export async function watchHidden(history: History, areas: readonly Area[]): Promise<() => Promise<string[]>> {
  const list = (): AsyncIterable<Change> => history.changes({ under: areas, kinds: ['changed'] });
  const isMajor = new Map<string, boolean>();
  for await (const change of list()) isMajor.set(nameOf(change), change.weight === 'major' && !change.unweighed);
  const total = counted(isMajor.size, 'past change');
  return async () => {
    for await (const change of list()) isMajor.delete(nameOf(change));
    const major = [...isMajor.values()].filter(Boolean).length;
    const share = `${isMajor.size.toLocaleString('en')} of ${total}, including ${counted(major, 'major one')}`;
    const hidden = isMajor.size > 0 ? [`The new rules hid ${share}. Take a rule away, and its changes come back.`] : [];
    return [...hidden, ...(await emptiedNotes(history, areas))];
  };
}
