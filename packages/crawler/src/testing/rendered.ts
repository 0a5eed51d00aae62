import type { CrawlOptions } from '../crawl.ts';
import type { Summary } from '../events.ts';
import type { Rendering } from '../sites/rendering.ts';
import type { Settings } from '../sites/settings.ts';
import { HOME, short, type Web, type World, world } from './web.ts';

export interface RenderedWorld extends World {
  /** Crawls with the pages that need it drawn, unless `rendering` says otherwise. */
  render(settings?: Settings, options?: CrawlOptions): Promise<Summary>;
  /** The text of a page's newest version. */
  text(path?: string): Promise<string>;
  /** The pages whose newest version is drawn, sorted. */
  drawn(): Promise<string[]>;
}

export async function renderedWorld(routes: Web['routes'], rendering: Rendering = {}): Promise<RenderedWorld> {
  const web = await world(routes);
  const pages = web.history.pages.exact;
  return Object.assign(web, {
    render: (settings?: Settings, options?: CrawlOptions) =>
      web.crawl(settings, { rendering: { render: 'needed', ...rendering }, ...options }),
    async text(path = '/') {
      const { href } = new URL(path, HOME);
      return (await pages.read(href, await pages.requireVersion(href))).lines.join('\n');
    },
    drawn: async () => (await pages.list()).items.flatMap(({ url, drawn }) => (drawn ? short(url) : [])).sort(),
  });
}
