// `@webtable/crawler/settings`: what it takes to describe a crawl, without loading the HTTP client that makes one.
export { limits } from './deprecated.ts';
export { parseRoute } from './fetch/http/connect-to.ts';
export { defaults } from './limits.ts';
export {
  RENDER_MODES,
  type Rendering,
  type RenderingEdit,
  type RenderMode,
  withRendering,
} from './sites/rendering.ts';
export {
  checkSettings,
  nextCrawlAt,
  SCOPES,
  type Schedule,
  type Scope,
  type Settings,
  type ShownSite,
  type StoredSettings,
  type StoredSite,
  shownSite,
} from './sites/settings.ts';
export { flagsOf, SETTING_NAMES, type SettingName, settingOfFlag } from './sites/stored-flags.ts';
