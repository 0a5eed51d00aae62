import { createHash } from 'node:crypto';
import { Hono } from 'hono';
import { alertStyles } from './alerts/styles.ts';
import { changesStyles } from './changes/styles.ts';
import { crawlStyles } from './crawls/styles.ts';
import { diffStyles } from './diff/styles.ts';
import { overviewStyles } from './overview/styles.ts';
import { pageStyles } from './page/styles.ts';
import { replayStyles } from './replay/styles.ts';
import { ruleStyles } from './rules/styles.ts';
import { screenshotStyles } from './screenshots/index.ts';
import { searchStyles } from './search/styles.ts';
import type { Env } from './shell/env.ts';
import { jsonResponse } from './shell/responses.ts';
import { script } from './shell/script.ts';
import { siteStyles } from './site/styles.ts';
import { base } from './styles/base.ts';
import { components } from './styles/components.ts';
import { header } from './styles/header.ts';
import { tableStyles } from './table/styles.ts';

/** The one stylesheet. A screen keeps its part beside its code, and takes its colours from the variables in `base`. */
const stylesheet = [
  // A later part wins over an earlier one.
  base,
  header,
  components,
  overviewStyles,
  crawlStyles,
  pageStyles,
  diffStyles,
  screenshotStyles,
  siteStyles,
  tableStyles,
  replayStyles,
  changesStyles,
  searchStyles,
  ruleStyles,
  alertStyles,
].join('');

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#0c2a30"/>
<g stroke="#0c2a30" stroke-width="1.5"><rect x="12" y="6" width="15" height="11" rx="2" fill="#f0b13c"/>
<rect x="8.5" y="10.5" width="15" height="11" rx="2" fill="#4fc4b4"/><rect x="5" y="15" width="15" height="11" rx="2" fill="#fff"/></g></svg>`;

export const assets = new Hono<Env>().get('/api/revision', async (c) =>
  jsonResponse(c, { revision: await c.var.source.revision() }),
);

/** The path changes with the contents, so a browser may keep them for good. */
function publish(extension: string, type: string, contents: string): string {
  const path = `/assets/${createHash('sha1').update(contents).digest('hex').slice(0, 12)}.${extension}`;
  const headers = { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'max-age=31536000, immutable' };
  assets.get(path, (c) => c.body(contents, 200, headers));
  return path;
}

export const ASSET_PATHS = {
  stylesheet: publish('css', 'text/css', stylesheet),
  script: publish('js', 'text/javascript', script),
  icon: publish('svg', 'image/svg+xml', ICON),
};
