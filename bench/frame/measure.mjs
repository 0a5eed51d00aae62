// How every suite measures: contenders take turns, each in a process of its own, and the median counts.
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const webtableCommand = fileURLToPath(new URL('../../apps/cli/dist/webtable.js', import.meta.url));

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** One result with the median of each number, at any depth. Other fields are those of the first. */
export function medians(results) {
  const [first] = results;
  if (typeof first === 'number') return median(results);
  if (typeof first !== 'object' || first === null || Array.isArray(first)) return first;
  return Object.fromEntries(Object.keys(first).map((key) => [key, medians(results.map((result) => result[key]))]));
}

/** The greatest value of a field. A limit must hold in every round. */
export const most = (results, field) => Math.max(...results.map((result) => result[field]));

/**
 * Calls each of `{ name: async (round) => result }` once a round, and gives `{ name: [results] }`.
 * Who goes first rotates, so that a machine which warms up or slows down favours nobody.
 */
export async function interleave(contenders, rounds) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[KRound ${round + 1} of ${rounds}: ${name}`);
      results[name].push(await contenders[name](round));
    }
  }
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  return results;
}

/** The most memory that this process has held. */
export const peakMb = () => (process.resourceUsage().maxRSS * 1024) / 1e6;

let scratchRoot;

/** A new, empty directory, which goes when this process ends. */
export function scratch() {
  if (!scratchRoot) {
    scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-bench-'));
    process.once('exit', () => fs.rmSync(scratchRoot, { recursive: true, force: true }));
    process.once('SIGINT', () => process.exit(130));
  }
  return fs.mkdtempSync(scratchRoot + path.sep);
}

export async function inScratch(work) {
  const directory = scratch();
  try {
    return await work(directory);
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}

export function directoryBytes(directory) {
  const entries = fs.readdirSync(directory, { recursive: true }).map((name) => fs.statSync(path.join(directory, name)));
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}

/**
 * Times a whole process under GNU time (the peer `time`): `{ seconds, cpuSeconds, peakMb, stdout, stderr }`.
 * It throws unless the exit status is one of `statuses`. Other options are those of `execFile`.
 */
export function timeCommand(command, args, { statuses = [0], ...options } = {}) {
  return inScratch(async (directory) => {
    const report = path.join(directory, 'time');
    const start = performance.now();
    const { stdout, stderr } = await promisify(execFile)('time', ['-qo', report, '-f', '%U %S %M', command, ...args], {
      maxBuffer: Infinity,
      ...options,
    }).catch((error) => (statuses.includes(error.code) ? error : Promise.reject(error)));
    const seconds = (performance.now() - start) / 1000;
    const [user, system, peakKib] = fs.readFileSync(report, 'utf8').split(' ').map(Number);
    return { seconds, cpuSeconds: user + system, peakMb: (peakKib * 1024) / 1e6, stdout, stderr };
  });
}

/** Calls a module's export in a new process, so that it has a heap, a compiler and a peak of its own. */
export async function inProcess(moduleUrl, name, argument) {
  const child = fork(new URL('child.mjs', import.meta.url), [String(moduleUrl), name, JSON.stringify(argument)]);
  let result;
  child.once('message', (message) => {
    result = message;
  });
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${name}(${JSON.stringify(argument)}) failed.`);
  return result;
}
