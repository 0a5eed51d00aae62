import fs from 'node:fs/promises';
import type { Session } from './devtools.ts';

/**
 * Kills each page's process that holds more than `maxBytes`, so that the page is seen to crash. V8's own limit covers
 * only the heap of scripts, and not their buffers. It reads /proc, so it is for Linux.
 */
export async function killOversized(browser: Session, processGroup: number, maxBytes: number): Promise<void> {
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
    const status = await fs.readFile(`/proc/${id}/status`, 'latin1').catch(() => '');
    const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1]);
    // A browser in a container numbers its processes in its own way, so the id might be a stranger's.
    if (field('NSpgid') === processGroup && field('VmRSS') * 1024 > maxBytes) process.kill(id, 'SIGKILL');
  }
}
