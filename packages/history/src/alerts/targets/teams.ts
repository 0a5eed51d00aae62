// An Adaptive Card for a Workflows webhook. A TextRun, unlike a TextBlock, is never read as Markdown.
import { type Addressed, fitted, type Layout, type Line, type Span, spaced } from './layout.ts';
import type { Payload } from './transport.ts';

/** Teams takes about 28 KB, counted as UTF-16 and with what the workflow adds. */
const [PAGES, CHARS] = [20, 12_000];

const STYLES = {
  strong: { weight: 'Bolder' },
  added: { weight: 'Bolder', color: 'Good' },
  removed: { strikethrough: true, color: 'Attention' },
  code: { fontType: 'Monospace' },
};

const runOf = ({ text, style, href }: Span): object => ({
  type: 'TextRun',
  // A card would show `{{DATE(…)}}` as a date.
  text: text.replace(/\{(?=\{)/g, '{\u200b'),
  ...(style && STYLES[style]),
  ...(href && { color: 'Accent', selectAction: { type: 'Action.OpenUrl', url: href } }),
});

const blockOf = (line: Line, index: number): object => ({
  type: 'RichTextBlock',
  inlines: spaced(line).map(runOf),
  ...(index === 0 ? { separator: true } : { spacing: 'Small' }),
});

function write({ subject, sections }: Layout): string {
  const shown = sections.length > 1 ? [[[{ text: subject }]], ...sections] : sections;
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: shown.flatMap((lines) => lines.map(blockOf)),
    msteams: { width: 'Full' },
  };
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  return JSON.stringify({ type: 'message', attachments: [attachment] });
}

export const teams = (addressed: Addressed): Payload => ({
  body: fitted(addressed, PAGES, write, (body) => body.length <= CHARS),
});
