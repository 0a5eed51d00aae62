// Plain text, posted to a topic.
import { clip } from '../clip.ts';
import { type Addressed, fitted, type Layout } from './layout.ts';
import { plainText } from './plain-text.ts';
import type { Payload } from './transport.ts';

/** ntfy makes an attachment of a message of 4,096 bytes, and a title may have 1 KB. */
const [PAGES, BYTES, TITLE_CHARS] = [10, 4000, 250];

const write = (layout: Layout): Payload => ({
  body: plainText(layout),
  headers: {
    'content-type': 'text/plain; charset=utf-8',
    // ntfy decodes RFC 2047, which lets any text through a header.
    title: `=?UTF-8?B?${Buffer.from(clip(layout.subject, TITLE_CHARS)).toString('base64')}?=`,
    ...(layout.link && { click: layout.link }),
  },
});

export const ntfy = (addressed: Addressed): Payload =>
  fitted(addressed, PAGES, write, ({ body }) => Buffer.byteLength(body) <= BYTES);
