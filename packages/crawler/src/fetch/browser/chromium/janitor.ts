// A process that is killed cannot clean up after itself. A second, small process does it instead: it waits for its
// standard input to close, which happens however we end, and then kills the browser and removes its folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ignore } from './devtools.ts';

const SCRIPT = `
let pid = '';
process.stdin.on('data', (text) => (pid += text)).on('close', () => {
  try {
    if (pid) process.kill(process.platform === 'win32' ? Number(pid) : -Number(pid), 'SIGKILL');
  } catch {}
  const remove = () => require('node:fs').promises.rm(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
  // A process that is dying may still make a file.
  remove().catch(() => {}).then(() => setTimeout(remove, 50));
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
`;

export interface Janitor {
  /** Names the leader of the process group to kill. */
  watch(pid: number): void;
  /** Cleans up now. It may be called more than once. */
  clean(): Promise<void>;
}

export async function startJanitor(folder: string): Promise<Janitor> {
  const child = spawn(process.execPath, ['-e', SCRIPT, folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  child.stdin.on('error', ignore);
  return {
    watch: (pid) => void child.stdin.write(String(pid)),
    async clean() {
      child.stdin.end();
      await exited;
    },
  };
}
