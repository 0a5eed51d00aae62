// Asks the compiler what a built checkout's packages export, as it would tell a user's program.
import { createRequire } from 'node:module';
import { API, type Checker, type Symbol as CompilerSymbol, ModuleKind, SymbolFlags, type Type } from 'typescript/sync';

/** By `value NAME` or `type NAME`, the public methods and fields. A class has both, and its statics are the value's. */
export type Exports = Record<string, string[]>;

/** Leaves out private members and symbols, and those that come from the language or from Node. */
function membersOf(checker: Checker, type: Type): string[] {
  const isOurs = ({ path }: { path: string }) => !/\/node_modules\/(?!@webtable\/)|^bundled:/.test(path);
  return checker
    .getPropertiesOfType(type)
    .filter(({ name, declarations }) => !/^(?:__)?#/.test(name) && declarations.some(isOurs))
    .map(({ name }) => name.replace(/^__(@\w+)@\d+$/, '$1'))
    .filter((name) => !name.startsWith('@') || name.slice(1) in Symbol)
    .sort();
}

function exportsOf(checker: Checker, module: CompilerSymbol, values: readonly string[]): Exports {
  const found: Exports = {};
  for (const exported of checker.getExportsOfModule(module)) {
    const { name } = exported;
    const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (values.includes(name)) found[`value ${name}`] = membersOf(checker, checker.getTypeOfSymbol(symbol));
    if (symbol.flags & SymbolFlags.Type)
      found[`type ${name}`] = membersOf(checker, checker.getDeclaredTypeOfSymbol(symbol));
  }
  return found;
}

/** `entry` is the path of a built entry point. A value counts only if Node finds it too. */
export function readExports(root: string, entry: string): Exports {
  const values = Object.keys(createRequire(entry)(entry));
  const file = entry.replace(/\.js$/, '.d.ts');
  const api = new API({ cwd: root });
  try {
    const program = api.createProgram([file], { module: ModuleKind.NodeNext, strict: true, types: [] });
    const { checker } = program.getProject();
    return exportsOf(checker, checker.getSymbolAtLocation(program.getSourceFile(file)), values);
  } finally {
    api.close();
  }
}
