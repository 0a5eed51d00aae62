// The wording of a message, as plain text in styled spans. Each kind of target writes the spans in its own way, and none
// reads their text as markup.
import type { Passage } from '@webtable/content/diff';
import { formatTime } from '@webtable/content/input';
import type { Item, ItemKind, Message } from '../../schema/alerts.ts';
import { clip } from '../clip.ts';
import { limits } from '../limits.ts';

export interface Span {
  readonly text: string;
  readonly style?: 'strong' | 'removed' | 'added' | 'code';
  /** Only ever the page's own URL, or one of the dashboard's. */
  readonly href?: string;
}

export type Line = readonly Span[];

export interface Layout {
  readonly subject: string;
  /** One for each page that is shown, and one for what is left to say. */
  readonly sections: readonly (readonly Line[])[];
  /** The one place that the whole message leads to. */
  readonly link: string | undefined;
}

/** A message with all that is needed to word it. */
export interface Addressed {
  readonly message: Message;
  /** What its alert is for. */
  readonly description: string;
  readonly isDigest: boolean;
  /** Ends with a slash. */
  readonly dashboard: string | undefined;
}

/** A longer URL is not linked to, since it would take the room of the words. */
const LINK_CHARS = 1000;
const NAME_CHARS = 100;

const HEADINGS: Readonly<Record<ItemKind, string>> = {
  broken: 'Watch broken',
  changed: 'Changed',
  gone: 'Gone',
  moved: 'Moved',
  blocked: 'Blocked',
  unreachable: 'Unreachable',
  back: 'Back',
  new: 'New',
};

/** One line, without the characters that control a display or reorder the text around them. */
const tidy = (text: string): string =>
  text.toWellFormed().replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ');

const shortUrl = (url: string): string => clip(url.replace(/^https?:\/\//, ''), NAME_CHARS);
const linkable = (url: string | undefined): string | undefined => (url && url.length <= LINK_CHARS ? url : undefined);
const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const hasDiff = ({ part }: Item): boolean => part !== undefined && part !== 'unknown';

/** "2 changed, 1 gone". */
export const countsOf = ({ counts }: Pick<Message, 'counts'>): string =>
  (Object.keys(HEADINGS) as ItemKind[]).flatMap((kind) => (counts[kind] ? `${counts[kind]} ${kind}` : [])).join(', ');

/** The page's diff on the dashboard or, if it has none, its history. */
export function linkTo(item: Item, dashboard: string | undefined): string | undefined {
  const page = `url=${encodeURIComponent(item.url)}`;
  return dashboard && `${dashboard}${hasDiff(item) ? `diff?${page}&to=${formatTime(item.time)}` : `page?${page}`}`;
}

function explanation(item: Item): string {
  const { kind, finding, status, location, message, weight, reason, part, passages, lost } = item;
  if (finding) return finding;
  if (kind === 'gone') return `The server answered ${status}.`;
  if (kind === 'moved') return location ? `It now leads to ${clip(location)}` : `The server answered ${status}.`;
  if (kind === 'blocked' || kind === 'unreachable') return `It cannot be watched for now. ${clip(message ?? '')}`;
  if (kind === 'back' && passages?.length) return 'It differs from how it last was:';
  if (kind !== 'changed') return '';
  if (weight === 'minor') return `A minor change: ${reason}.`;
  if (part === 'title' || part === 'links' || part === 'images' || part === 'metadata') return `In its ${part}:`;
  if (part === 'bytes') return 'The file is different, and has no text to compare.';
  if (part === 'text') return '';
  return lost ? 'A stored body is lost, so the words cannot be shown.' : 'The two versions could not be compared.';
}

const spansOf = (passage: Passage): Line =>
  passage.map(({ kind, text }) => ({ text, style: kind === 'same' ? undefined : kind }));

function sectionOf(item: Item, passages: number, dashboard: string | undefined): Line[] {
  const { url, time, kind, title, more = 0 } = item;
  const address = { text: shortUrl(url), href: linkable(url) };
  const heading = `${HEADINGS[kind]}: ${title ? clip(title, NAME_CHARS) : address.text}`;
  const lines: Line[] = [[{ text: heading, style: 'strong' }], [address]];
  const text = explanation(item);
  if (text) lines.push([{ text: clip(text, 3 * limits.runChars) }]);
  const shown = item.passages?.slice(0, passages) ?? [];
  lines.push(...shown.map(spansOf));
  const hidden = more + (item.passages?.length ?? 0) - shown.length;
  if (hidden > 0) lines.push([{ text: `${counted(hidden, shown.length > 0 ? 'more edit' : 'edit')} not shown here.` }]);
  const href = linkable(linkTo(item, dashboard));
  if (href) lines.push([{ text: hasDiff(item) ? 'See the diff' : 'See its history', href }]);
  else if (hasDiff(item) && linkable(url))
    lines.push([{ text: `webtable diff '${url.replaceAll("'", "'\\''")}' --to ${formatTime(time)}`, style: 'code' }]);
  return lines;
}

function subjectOf({ message, isDigest }: Addressed): string {
  const { items, omitted, purpose } = message;
  if (purpose === 'test') return 'A test from Webtable';
  const [first, second] = items;
  const start = isDigest ? 'Daily digest. ' : '';
  if (first && !second && omitted === 0) {
    const name = first.title ? `${clip(first.title, NAME_CHARS)} (${shortUrl(first.url)})` : shortUrl(first.url);
    return `${start}${HEADINGS[first.kind]}: ${name}`;
  }
  const [host, ...others] = new Set(items.map(({ url }) => clip(new URL(url).host, NAME_CHARS)));
  const sites = others.length > 0 ? ` and ${counted(others.length, 'more site')}` : '';
  return `${start}Pages${host ? ` on ${host}${sites}` : ''}: ${countsOf(message)}`;
}

function ending({ message, description, dashboard }: Addressed, hidden: number): Line[] {
  if (message.purpose === 'test') {
    const lines: Line[] = [[{ text: `You will be told here of ${description}.` }]];
    return dashboard ? [...lines, [{ text: 'Open the dashboard', href: dashboard }]] : lines;
  }
  if (hidden === 0) return [];
  const text =
    message.purpose === 'refused'
      ? 'The full message was refused, so this one has only its counts.'
      : `Left out of this message: ${counted(hidden, 'change')}.`;
  const all: Span = dashboard
    ? { text: 'See all changes', href: `${dashboard}changes` }
    : { text: `webtable changes --since ${formatTime(message.since)}`, style: 'code' };
  return [[{ text }], [all]];
}

function layOut(addressed: Addressed, pages: number, passages: number): Layout {
  const { message, dashboard } = addressed;
  const { items, omitted } = message;
  const sections = [
    ...items.slice(0, pages).map((item) => sectionOf(item, passages, dashboard)),
    ending(addressed, items.length - pages + omitted),
  ];
  const only = items.length === 1 && omitted === 0 ? items[0] : undefined;
  const tidied = (line: Line): Line =>
    line.filter(({ text }) => text).map((span) => ({ ...span, text: tidy(span.text) }));
  return {
    subject: tidy(subjectOf(addressed)),
    sections: sections.filter((lines) => lines.length > 0).map((lines) => lines.map(tidied)),
    link: linkable(only ? (linkTo(only, dashboard) ?? only.url) : dashboard && `${dashboard}changes`),
  };
}

/** Writes as much of a message as fits, with fewer passages first and then fewer pages. What is left out is counted. */
export function fitted<T>(
  addressed: Addressed,
  mostPages: number,
  write: (layout: Layout) => T,
  fits: (written: T) => boolean,
): T {
  const most = Math.min(mostPages, addressed.message.items.length);
  const sizes: [pages: number, passages: number][] = [
    [most, limits.passages],
    [most, 2],
  ];
  for (let pages = most; pages > 0; pages--) sizes.push([pages, 1]);
  sizes.push([Math.min(most, 1), 0]);
  for (const [pages, passages] of sizes) {
    const written = write(layOut(addressed, pages, passages));
    if (fits(written)) return written;
  }
  return write(layOut(addressed, 0, 0));
}

/** Words that went are followed by a space, so that they do not run into those that came. */
export const spaced = (line: Line): Line =>
  line.flatMap((span, index) =>
    span.style === 'removed' && line[index + 1]?.style === 'added' ? [span, { text: ' ' }] : span,
  );
