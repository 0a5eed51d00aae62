import { pageKey } from '@webtable/engine/web';
import { areasOf, newAreas } from './scope.ts';
import type { StoredSettings, StoredSite } from './settings.ts';

/** The areas and settings of a site whose settings are replaced, with all that follows from its scope and its depth. */
export function withSettings(
  seed: string,
  old: StoredSite | undefined,
  settings: StoredSettings,
  now: number,
): Pick<StoredSite, 'areas' | 'settings'> {
  const { scope = 'prefix', maxDepth, routes = [] } = settings;
  const areas = old && (old.settings.scope ?? 'prefix') === scope ? old.areas : areasOf(seed, scope);
  const keys = scope === 'page' ? routes.map((route) => pageKey(seed + route)) : [];
  const since = old && old.settings.maxDepth === maxDepth ? old.settings.depthSince : now;
  return {
    areas: [
      ...areas,
      ...newAreas(
        areas,
        keys.map((key) => ({ from: key, to: key })),
      ),
    ],
    settings: { ...settings, depthSince: since && Math.min(since, now) },
  };
}
