import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  // Tests import the packages' sources. Those that start processes use the build, which `npm test` refreshes first.
  resolve: {
    alias: [
      { find: '@webtable/engine/backend', replacement: source('packages/engine/src/backend-kit.ts') },
      { find: '@webtable/engine/web', replacement: source('packages/engine/src/web/index.ts') },
      { find: '@webtable/crawler/settings', replacement: source('packages/crawler/src/settings.ts') },
      { find: '@webtable/service/views', replacement: source('packages/service/src/views/index.ts') },
      { find: '@webtable/dashboard', replacement: source('apps/dashboard/src/index.ts') },
      { find: /^@webtable\/(\w+)$/, replacement: source('packages/$1/src/index.ts') },
    ],
  },
  oxc: { jsx: { runtime: 'automatic', importSource: 'hono/jsx' } },
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: 'test/cluster-setup.ts',
    // Many tests wait on sockets and child processes, so none of the cores is held back.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
