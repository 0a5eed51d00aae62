import { Hono, type MiddlewareHandler } from 'hono';
import { alertScreens } from './alerts/index.ts';
import { ASSET_PATHS, assets } from './assets.ts';
import { cdx } from './cdx/cdx.ts';
import { atom } from './changes/atom.tsx';
import { changes } from './changes/changes.tsx';
import { allChanges, entryPages } from './changes/lists.tsx';
import { comparePage } from './compare/page.tsx';
import { compareSites } from './compare/sites.tsx';
import { crawlScreens } from './crawls/index.ts';
import { diff } from './diff/diff.tsx';
import { diffDownload } from './download/download.ts';
import { health } from './health.ts';
import { memento } from './memento/memento.ts';
import { overview } from './overview/overview.tsx';
import { pageBacklinks, pageLinks } from './page/links.tsx';
import { pageRow } from './page/row.tsx';
import { pageBlame, pageSource, pageText } from './page/text.tsx';
import { pageVersions } from './page/versions.tsx';
import { pageVisits } from './page/visits.tsx';
import { pages } from './pages/pages.tsx';
import { replay } from './replay/replay.ts';
import { ruleScreens } from './rules/index.ts';
import { screenshots } from './screenshots/index.ts';
import { search } from './search/search.tsx';
import type { Env, Offload, Routes } from './shell/env.ts';
import { answerError, answerUnknownRoute } from './shell/errors.tsx';
import { go } from './shell/go.ts';
import type { Source } from './shell/source.ts';
import { siteScreens } from './site/index.ts';
import { tableCells, tableRow, tableRows } from './table/browse.tsx';
import { tables } from './table/tables.tsx';

/** Every route of the dashboard. Each entry comes from `screen()`, or is a `new Hono<Env>()` with whole paths. */
const routes: readonly Routes[] = [
  // The first that fits answers.
  assets,
  overview,
  go,
  ...crawlScreens,
  ...ruleScreens,
  ...alertScreens,
  pages,
  ...[pageVersions, pageText, pageBlame, pageSource, pageBacklinks, pageLinks, pageVisits, pageRow],
  diff,
  diffDownload,
  screenshots,
  ...siteScreens,
  compareSites,
  comparePage,
  tables,
  tableRows,
  tableRow,
  tableCells,
  memento,
  replay,
  cdx,
  changes,
  entryPages,
  allChanges,
  atom,
  search,
];

/** All the routes, each but `/health` behind `guards`. Without `offload`, every request is answered on this thread. */
export function createRouter(
  source: Source,
  guards: readonly MiddlewareHandler<Env>[] = [],
  offload: Offload = async () => undefined,
): Routes {
  const app = new Hono<Env>();
  app.use((c, next) => {
    c.set('source', source);
    c.set('offload', offload);
    c.set('assets', ASSET_PATHS);
    return next();
  });
  app.route('/', health);
  for (const guard of guards) app.use(guard);
  for (const each of routes) app.route('/', each);
  return app.notFound(answerUnknownRoute).onError(answerError);
}
