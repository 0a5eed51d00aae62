// This loads cheerio, so import it only where it is needed.
import { charsetOf, decodeAs } from '../http/charsets.ts';
import { limits } from '../limits.ts';
import type { Source } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { PageReader } from './page-reader.ts';
import { finishPlacing, type PlacedPage, Placer } from './placer.ts';
import { keepIndexing, selectParts } from './selection.ts';
import { PageTree, walkHtml } from './tree.ts';

/** Reads an HTML body as `analyse` does, and keeps its tree. */
export function readPlacedPage(source: Source, rules: Rules): PlacedPage {
  const analysed = source.body.subarray(0, limits.analysedBytes);
  const charset = charsetOf(analysed, source.type);
  const html = decodeAs(analysed, charset);
  const tree = new PageTree(html);
  const parts = selectParts(tree, rules);
  const placer = new Placer(walkHtml);
  tree.walk(placer, parts);
  const whole = parts.ignored || parts.only ? new PageReader(walkHtml) : placer.reader;
  if (whole !== placer.reader) tree.walk(whole);
  keepIndexing(tree, parts, whole, placer.reader.metadata);
  return finishPlacing(source, rules, { document: tree.document, placer, whole, html, charset });
}
