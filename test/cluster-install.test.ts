import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';
import { terminal } from './command.ts';
import { install, SOURCES } from './fresh-clone.ts';

vi.setConfig({ testTimeout: 600_000 });

test.skipIf(!cluster).each(SOURCES)('the command reaches a cluster when installed from %s', async (_, source) => {
  const project = await install(await source());
  const { json } = terminal({ command: [path.join(project, 'node_modules/.bin/webtable')], db: newLocation() });
  await json('table', 'create', 't', 'f:text');
  expect(await json('table', 'list')).toMatchObject([{ name: 't' }]);
});
