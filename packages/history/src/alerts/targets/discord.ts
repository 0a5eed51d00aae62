// A webhook's message with one embed. Discord has only Markdown, so every mark in the text is escaped.
import { type Addressed, fitted, type Layout, type Span, spaced } from './layout.ts';
import type { Payload } from './transport.ts';

/** An embed's description may have 4,096 characters. The subject, even escaped, is within the 2,000 for `content`. */
const [PAGES, CHARS] = [20, 4096];

const MARKS = { strong: '**', added: '**', removed: '~~' };

/** With its colon escaped, a URL in the text is no link. */
const escaped = (text: string): string => text.replace(/[\\*_~`|<>[\]()#@:-]/g, '\\$&');

const percentEncoded = (mark: string): string => `%${mark.charCodeAt(0).toString(16)}`;

function markdownOf({ text, style, href }: Span): string {
  if (href) {
    const url = href.replace(/[()\\`]/g, percentEncoded);
    // Discord does not show a link whose text looks like another URL, nor escapes within that text.
    return /^[\w ]+$/.test(text) ? `[${text}](${url})` : `<${url}>`;
  }
  if (style === 'code') return `\`${text.replaceAll('`', percentEncoded)}\``;
  const words = text.trim();
  if (!style || !words) return escaped(text);
  const [before, after] = [text.slice(0, text.indexOf(words)), text.slice(text.indexOf(words) + words.length)];
  return `${before}${MARKS[style]}${escaped(words)}${MARKS[style]}${after}`;
}

const write = ({ subject, sections }: Layout): { content: string; description: string } => ({
  content: escaped(subject),
  description: sections
    .map((lines) => lines.map((line) => spaced(line).map(markdownOf).join('')).join('\n'))
    .join('\n\n'),
});

export function discord(addressed: Addressed): Payload {
  const { content, description } = fitted(addressed, PAGES, write, (written) => written.description.length <= CHARS);
  return {
    body: JSON.stringify({ content, embeds: [{ description }], allowed_mentions: { parse: [] } }),
    // Without this, Discord answers before it has stored the message, and does not say if that fails.
    query: { wait: 'true' },
  };
}
