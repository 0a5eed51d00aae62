import { fileURLToPath } from 'node:url';
import { defaultExclude, defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));

// A test belongs to the first project whose patterns match its path. A test that lies beside its code chooses a project
// by its name, as in `leases.cluster.test.ts`.
const PROJECTS = [
  {
    name: 'cluster',
    include: [
      'packages/mongodb/src/**/*.test.ts',
      'test/cluster-*.test.ts',
      '{apps,packages,test}/**/*.cluster.test.ts',
    ],
    globalSetup: 'test/cluster-setup.ts',
    // They share one cluster, and some kill its members or move its ranges, which the others must not meet.
    fileParallelism: false,
    testTimeout: 180_000,
  },
  { name: 'browser', include: ['test/browser/**/*.test.ts', '{apps,packages,test}/**/*.browser.test.ts'] },
  { name: 'install', include: ['test/install*.test.ts'] },
  // These start the built command, or other programs, as a user would.
  {
    name: 'command',
    include: ['test/**/*.test.ts', 'apps/cli/src/**/*.test.ts', '{apps,packages}/**/*.command.test.ts'],
  },
  { name: 'unit', include: ['{apps,packages}/*/src/**/*.test.ts'] },
];

export default defineConfig({
  // Tests import the packages' sources. Those that start processes use the build, which `npm test` refreshes first.
  resolve: {
    alias: [
      { find: '@webtable/engine/backend', replacement: source('packages/engine/src/backend-kit.ts') },
      { find: '@webtable/engine/web', replacement: source('packages/engine/src/web/index.ts') },
      { find: '@webtable/crawler/settings', replacement: source('packages/crawler/src/settings.ts') },
      { find: '@webtable/service/views', replacement: source('packages/service/src/views/index.ts') },
      { find: '@webtable/dashboard', replacement: source('apps/dashboard/src/index.ts') },
      { find: '@webtable/history/cluster', replacement: source('packages/history/src/cluster.ts') },
      { find: '@webtable/history/reports', replacement: source('packages/history/src/queries/reports/index.ts') },
      { find: /^@webtable\/(content|history)\/(\w+)$/, replacement: source('packages/$1/src/$2/index.ts') },
      { find: /^@webtable\/(\w+)$/, replacement: source('packages/$1/src/index.ts') },
    ],
  },
  oxc: { jsx: { runtime: 'automatic', importSource: 'hono/jsx' } },
  test: {
    projects: PROJECTS.map((project, index) => ({
      extends: true,
      test: { ...project, exclude: [...defaultExclude, ...PROJECTS.slice(0, index).flatMap(({ include }) => include)] },
    })),
    // Many tests wait on sockets and child processes, so none of the cores is held back.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
