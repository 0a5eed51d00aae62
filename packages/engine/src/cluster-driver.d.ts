// The compiler is given this in place of `@webtable/mongodb`, which is built after this package.
import type { ClusterDriver } from './backend.ts';

export const openBackend: ClusterDriver['openBackend'];
export const holdsDatabase: ClusterDriver['holdsDatabase'];
