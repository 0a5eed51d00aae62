// Fails if source files, or the folders within one package, import each other in a circle. Imports of types count.
// Files at the top of a package's `src` each count as a folder.
//   node scripts/import-cycles.mjs [PACKAGE_FOLDER…]
import fs from 'node:fs';
import path from 'node:path';

const IMPORT = /(?:\bfrom\s*|\bimport\s*\(?\s*)'(\.[^']*|@webtable\/\w+)[^']*'/g;
const isSource = (file) => /\.(?:tsx?|js)$/.test(file) && !/\.test\.ts$|^testing\//.test(file);

/** A shortest circle through each node that is in one and in none found before. `edges` is from → to → an example. */
function circlesIn(edges) {
  const circles = [];
  for (const start of edges.keys()) {
    if (circles.some((circle) => circle.includes(start))) continue;
    const ways = new Map([[start, [start]]]);
    for (const [node, way] of ways) {
      if (edges.get(node)?.has(start)) {
        circles.push([...way, start]);
        break;
      }
      for (const next of edges.get(node)?.keys() ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
  return circles.map((circle) => circle.slice(1).map((to, index) => edges.get(circle[index]).get(to)));
}

const graphs = { files: new Map(), folders: new Map(), packages: new Map() };
function link(graph, from, to, example) {
  if (from !== to) graph.set(from, (graph.get(from) ?? new Map()).set(to, example));
}

const named = process.argv.slice(2);
const workspaces = ['apps', 'packages'].flatMap((top) =>
  fs.existsSync(top) ? fs.readdirSync(top).map((name) => `${top}/${name}`) : [],
);
for (const workspace of named.length > 0 ? named : workspaces) {
  const root = path.posix.join(workspace, 'src');
  const files = fs.readdirSync(root, { recursive: true }).map((file) => file.replaceAll(path.sep, '/'));
  for (const file of files.filter(isSource)) {
    const code = fs.readFileSync(`${root}/${file}`, 'utf8').replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
    for (const [statement, specifier] of code.matchAll(IMPORT)) {
      if (specifier.startsWith('@')) {
        // A driver is loaded by name when its URL is met, and is no dependency.
        if (!statement.includes('('))
          link(graphs.packages, path.basename(workspace), path.basename(specifier), `${root}/${file} → ${specifier}`);
        continue;
      }
      const target = path.posix.join(path.posix.dirname(file), specifier);
      const example = `${root}/${file} → ${target}`;
      link(graphs.files, `${root}/${file}`, `${root}/${target}`, example);
      link(graphs.folders, `${root}/${file.split('/')[0]}`, `${root}/${target.split('/')[0]}`, example);
    }
  }
}

for (const [kind, graph] of Object.entries(graphs))
  for (const circle of circlesIn(graph)) {
    console.error(`These ${kind} import each other in a circle:\n${circle.map((step) => `  ${step}\n`).join('')}`);
    process.exitCode = 1;
  }
