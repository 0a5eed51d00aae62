import { analyse } from '../analysis/analyse.ts';
import { kindOf } from '../http/content-kind.ts';
import { textRemover } from '../ignored-text.ts';
import { limits as contentLimits } from '../limits.ts';
import type { Source } from '../reading.ts';
import type { Rules } from '../rules.ts';
import type { Block, Outline } from './blocks.ts';
import { limits } from './limits.ts';

const unplaced = (text: string): Block => ({ text, region: 'content' });

async function read(source: Source, rules: Rules): Promise<Outline> {
  // A first crawl weighs nothing, and need not load this.
  if (kindOf(source.type, source.body) === 'html' && source.body.length <= limits.structuredBytes)
    return (await import('./html-outline.ts')).outlineHtml(source, rules);
  const { title = '', lines, watched } = await analyse(source, rules);
  const [links = [], images = []] = [watched?.links, watched?.images];
  return {
    title,
    metadata: watched?.metadata,
    lines: lines.map(unplaced),
    links: links.map(unplaced),
    images: images.map(unplaced),
  };
}

/** All bytes that fail to decode look alike. */
const isGarbled = ({ text }: Block): boolean => text.includes('\ufffd\ufffd\ufffd');

/** What a body says, with the region of the page that says each part. Only HTML has regions. */
export async function outlineOf(source: Source, rules: Rules): Promise<Outline> {
  const outline = await read(source, rules);
  const isPartial = source.body.length > contentLimits.analysedBytes || outline.lines.some(isGarbled);
  const lines = outline.lines.map((line) =>
    /^[\p{Cf}\s]+$/u.test(line.text) ? { ...line, region: 'unseen' as const } : line,
  );
  return {
    ...outline,
    url: source.url,
    metadata: outline.metadata ?? {},
    lines,
    title: textRemover(rules)(outline.title),
    isPartial,
  };
}
