import { routeOf } from '@webtable/engine/web';
import type { PlacedTarget } from '../html/placer.ts';
import { scanPlacedPage } from '../html/scanned-page.ts';
import type { Source } from '../reading.ts';
import { isJsonPath, type Rules } from '../rules.ts';
import type { Block, Outline } from './blocks.ts';
import { isInRow } from './measures.ts';
import { Regions } from './regions.ts';
import { Survey } from './survey.ts';

export async function outlineHtml(source: Source, rules: Rules): Promise<Outline> {
  // Cheerio takes a while to load.
  const page = scanPlacedPage(source, rules) ?? (await import('../html/placed-page.ts')).readPlacedPage(source, rules);
  // Whoever names the only parts that count has said what matters.
  const isChosen = rules.only?.some((selector) => !isJsonPath(selector));
  const isHome = new URL(source.url).pathname === '/' && !routeOf(source.url);
  const survey = new Survey(page, isHome);
  const regions = isChosen ? undefined : new Regions(survey);
  const target = ({ url, element }: PlacedTarget): Block => {
    const place = regions?.placeOf(element);
    return { text: url, region: place?.region ?? 'content', line: place?.line };
  };
  return {
    title: page.title ?? '',
    metadata: page.metadata,
    isHome,
    isPage: true,
    lines: page.lines.map(({ text, element, linkChars }, index) => ({
      text,
      region: regions?.lines[index] ?? 'content',
      isLeading: index < survey.heading,
      inTable: isInRow(element),
      isLink: linkChars >= text.length / 2,
    })),
    links: page.links.map(target),
    images: page.images.map(target),
  };
}
