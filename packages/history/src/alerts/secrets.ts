import { ALERTS_TABLE } from '../schema/alerts.ts';
import type { Site } from '../schema/site.ts';
import type { WatchedSettings } from './watchers.ts';

/** A cell's value as it may be shown, which is without the address of an alert's target or of a site's webhook. */
export function withoutSecrets(table: string, family: string, value: unknown): unknown {
  if (table === ALERTS_TABLE && family === 'secret') return '(hidden)';
  if (table !== 'webtable.sites') return value;
  const site = value as Partial<Site<WatchedSettings>> | null;
  const webhook = site?.settings?.webhook;
  return webhook ? { ...site, settings: { ...site.settings, webhook: URL.parse(webhook)?.origin } } : value;
}
