// Messages for programs. Their `text` has no crawled words, since some receivers show it as Markdown.
import { formatTime } from '@webtable/content/input';
import type { Item, Message } from '../../schema/alerts.ts';
import { type Addressed, countsOf, linkTo } from './layout.ts';
import type { Payload } from './transport.ts';

const changeOf = ({ url, time, lastSeen, ...rest }: Item): object => ({
  url,
  time: formatTime(time),
  ...rest,
  lastSeen: lastSeen && formatTime(lastSeen),
});

function fieldsOf({ since, counts, items, omitted, purpose }: Omit<Message, 'id'>): object {
  const text =
    purpose === 'test' ? 'A test from Webtable.' : `Pages since ${formatTime(since)}: ${countsOf({ counts })}.`;
  return { text, since: formatTime(since), counts, changes: items.map(changeOf), omitted };
}

/** What a site's webhook gets. */
export const webhook = ({ message }: { readonly message: Omit<Message, 'id'> }): Payload => ({
  body: JSON.stringify(fieldsOf(message)),
});

export function json({ message, description, dashboard }: Addressed): Payload {
  const { id, purpose, items } = message;
  const changes = items.map((item) => ({ ...changeOf(item), link: linkTo(item, dashboard) }));
  return { body: JSON.stringify({ id, alert: description, purpose, ...fieldsOf(message), changes }) };
}
