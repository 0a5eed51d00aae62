export { TARGET_KINDS, type TargetKind } from '../schema/alerts.ts';
export type { AlertInfo, Alerts, AlertWork, SendOptions } from './alerts.ts';
export { type AlertRequest, checkAlert, DIGEST_TIME, readBound } from './definition.ts';
export { withoutSecrets } from './secrets.ts';
export { type AlertSettings, alertSettingsFrom, checkMailServer } from './settings.ts';
export type { Post, Transport } from './targets/transport.ts';
