// The stored settings that naming a site's URL again replaces, as the command line calls them.
import { invalid, quote } from '@webtable/content/input';
import type { Settings, StoredSettings } from './settings.ts';

export type SettingName = keyof Settings | 'headers';

const FLAGS: Readonly<Record<SettingName, string>> = {
  scope: 'scope',
  include: 'include',
  exclude: 'exclude',
  maxPages: 'max-pages',
  maxDepth: 'max-depth',
  assets: 'no-assets',
  checkLinks: 'check-links',
  trapLimits: 'no-trap-limits',
  delayMs: 'delay',
  perHost: 'per-host',
  concurrency: 'concurrency',
  timeoutMs: 'timeout',
  maxBodyBytes: 'max-size',
  ignoreRobots: 'ignore-robots',
  userAgent: 'user-agent',
  headers: 'header',
  connectTo: 'connect-to',
  index: 'no-index',
};

export const SETTING_NAMES = Object.keys(FLAGS) as SettingName[];

/** The setting of a flag, whose dashes may be left out. Throws `INVALID_ARGUMENT` if no stored setting has it. */
export function settingOfFlag(flag: string): SettingName {
  const bare = (text: string): string => text.replace(/^(?:--)?(?:no-)?/, '');
  const name = SETTING_NAMES.find((each) => bare(FLAGS[each]) === bare(flag));
  if (name) return name;
  throw invalid(`${quote(flag)} is not one of: ${Object.values(FLAGS).join(', ')}.`);
}

function valuesOf(settings: StoredSettings, name: SettingName): unknown[] {
  if (name === 'headers') return Object.entries(settings.headers ?? {}).map((header) => header.join(': '));
  if (name === 'timeoutMs' && settings.timeoutMs) return [settings.timeoutMs / 1000];
  return [settings[name] ?? []].flat();
}

/** The flags that would give a setting its stored value, or `''` if it has none or the usual one. */
export function flagsOf(settings: StoredSettings, name: SettingName): string {
  const flag = `--${FLAGS[name]}`;
  const spelt = (value: unknown): string[] => {
    if (typeof value === 'boolean') return value === flag.startsWith('--no-') ? [] : [flag];
    const text = String(value);
    return [`${flag} ${/^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`}`];
  };
  return name === 'scope' && settings.scope === 'prefix' ? '' : valuesOf(settings, name).flatMap(spelt).join(' ');
}
