// The fixture is what `readExports` gave for each entry point of commit 1ba6d47. It never changes.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { type Exports, readExports } from './exports.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const released: Record<string, Exports> = JSON.parse(
  readFileSync(new URL('fixtures/exports-1ba6d47.json', import.meta.url), 'utf8'),
);

const namesIn = (exports: Exports): string[] =>
  Object.entries(exports).flatMap(([name, members]) => [name, ...members.map((member) => `${name}.${member}`)]);

test.each(Object.keys(released))('%s has every value, type, method and field that it was released with', (name) => {
  const found = new Set(namesIn(readExports(root, createRequire(import.meta.url).resolve(name))));
  expect(namesIn(released[name]).filter((each) => !found.has(each))).toEqual([]);
});
