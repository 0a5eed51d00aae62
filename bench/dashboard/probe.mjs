// Loaded into `webtable serve` by the benchmark. It counts from the first message, and answers each with the figures so far.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { peakMb } from '../frame/measure.mjs';

// The server must still end when it is told to.
process.channel.unref();

const delays = monitorEventLoopDelay();
let start;
process.on('message', async () => {
  start ??= process.cpuUsage();
  delays.enable();
  // A stall is counted by the first timer after it.
  await sleep(50);
  const { user, system } = process.cpuUsage(start);
  process.send({
    cpuMs: Math.round((user + system) / 1000),
    longestStallMs: Math.round(delays.max / 1e6),
    peakMb: Math.round(peakMb()),
  });
});
