// Builds the command as files with no dependencies, so that it installs from a tarball or a git URL and starts quickly.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

/** What `import` statements get in place of modules that are slow to load. `require` and `import()` get them whole. */
const LIGHTER = {
  // To import it runs all of its getters, which load Node's own HTTP client.
  'node:http': "module.exports = require('node:http');",
  undici: `export { default as Agent } from 'undici/lib/dispatcher/agent.js';
    export { default as buildConnector } from 'undici/lib/core/connect.js';`,
};

const lighterImports = {
  name: 'lighter-imports',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(LIGHTER).join('|')})$`) }, ({ path, kind, resolveDir }) =>
      kind === 'import-statement' ? { path, namespace: 'lighter', pluginData: resolveDir } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'lighter' }, ({ path, pluginData }) => ({
      contents: LIGHTER[path],
      resolveDir: pluginData,
    }));
  },
};

const { metafile, outputFiles } = await build({
  entryPoints: { 'merge-worker': '../../packages/engine/dist/embedded/merge/merge-worker.js', webtable: 'src/main.ts' },
  outdir: 'dist',
  bundle: true,
  // What only some commands import is loaded only by them.
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  plugins: [lighterImports],
  metafile: true,
  write: false,
  legalComments: 'none',
  // Some dependencies are CommonJS, and require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});

const packages = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(packages)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => fs.readFileSync(path.join(folder, file), 'utf8')),
  ].join('\n\n');
});

const files = new Map(outputFiles.map((file) => [path.basename(file.path), file.contents]));
files.set('THIRD-PARTY-NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n`));
files.set('package.json', '{ "type": "module" }\n');
fs.mkdirSync('dist', { recursive: true });
for (const [name, contents] of files)
  fs.writeFileSync(path.join('dist', name), contents, { mode: name === 'webtable.js' ? 0o755 : 0o644 });
for (const name of fs.readdirSync('dist')) if (!files.has(name)) fs.rmSync(path.join('dist', name));
