// An incoming webhook. The text of a rich text element is never read as markup, a link or a mention.
import { type Addressed, fitted, type Layout, type Span, spaced } from './layout.ts';
import type { Payload } from './transport.ts';

/** A message may have 50 blocks. Slack refuses blocks that are longer than about 13,000 characters in all. */
const [PAGES, BYTES] = [20, 12_000];

const STYLES = { strong: { bold: true }, added: { bold: true }, removed: { strike: true }, code: { code: true } };

const elementOf = ({ text, style, href }: Span): object =>
  href ? { type: 'link', url: href, text } : { type: 'text', text, style: style && STYLES[style] };

function write({ subject, sections }: Layout): string {
  const shown = sections.length > 1 ? [[[{ text: subject }]], ...sections] : sections;
  const blocks = shown.map((lines) => {
    const spans = lines.flatMap((line, index) => (index === 0 ? spaced(line) : [{ text: '\n' }, ...spaced(line)]));
    return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements: spans.map(elementOf) }] };
  });
  // This is what a notification shows. Every mention in it would have to start with `<`.
  const text = subject.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return JSON.stringify({ text, mrkdwn: false, blocks, unfurl_links: false, unfurl_media: false });
}

export const slack = (addressed: Addressed): Payload => ({
  body: fitted(addressed, PAGES, write, (body) => Buffer.byteLength(body) <= BYTES),
});
