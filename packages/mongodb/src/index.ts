export { LocalCluster } from './local/local-cluster.ts';
export type { Member } from './local/members.ts';
export { holdsDatabase, howToCheck, openBackend } from './open.ts';
