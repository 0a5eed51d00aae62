import { test } from 'vitest';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';
import { terminal } from './command.ts';
import { erasesAndUndoes } from './erasing.ts';

test.skipIf(!cluster)(
  'a page and a domain are erased from a cluster',
  () => erasesAndUndoes(terminal({ db: newLocation() })),
  120_000,
);
