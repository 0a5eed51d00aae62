// Measures a command with all the processes under it, through Linux's /proc. GNU time misses those that nobody waits for.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

const SAMPLE_MS = 100;
const TICKS_A_SECOND = 100;
/** A larger fall in the tree's total means that a browser has ended, and its time has left the tree with it. */
const LOST_SECONDS = 2;

/** A process may end at any moment. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const readProc = (file) => unlessGone(() => fs.readFileSync(`/proc/${file}`, 'latin1'), '');

function treeOf(pid) {
  const threads = unlessGone(() => fs.readdirSync(`/proc/${pid}/task`), []);
  const children = threads.flatMap((thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(treeOf)];
}

/** With that of the children that it has waited for. */
function cpuSecondsOf(pid) {
  const fields = readProc(`${pid}/stat`).split(') ').at(-1).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

/** Memory that processes share is divided among them. */
const megabytesOf = (pid) => (Number(/^Pss: +(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0) * 1024) / 1e6;
const sum = (pids, measure) => pids.reduce((total, pid) => total + measure(pid), 0);

/** Gives `{ seconds, cpuSeconds, stdout }`. `onMemory` is told `{ ownMb, browserMb }` every second. */
export async function measureTree(args, { cwd, onMemory }) {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  let [lost, last, samples] = [0, 0, 0];
  const timer = setInterval(() => {
    const pids = treeOf(child.pid);
    const now = sum(pids, cpuSecondsOf);
    if (last - now > LOST_SECONDS) lost += last - now;
    last = now;
    if (++samples % (1000 / SAMPLE_MS) === 0)
      onMemory?.({ ownMb: megabytesOf(child.pid), browserMb: sum(pids.slice(1), megabytesOf) });
  }, SAMPLE_MS);
  const [output, said, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'exit'),
  ]);
  clearInterval(timer);
  if (status !== 0) throw new Error(`${args.join(' ')} failed. ${said.join('')}`);
  return { seconds: (performance.now() - start) / 1000, cpuSeconds: lost + last, stdout: output.join('') };
}
