import { setFlagsFromString } from 'node:v8';

/** Once any flag is changed, V8 no longer uses the compiled code that Node ships, and modules and threads start slowly. */
const START_UP_MS = 1000;

/** With memory to spare, V8 lets the heap grow to four times what is alive. The libraries leave this to their program. */
export function limitHeapGrowth(): void {
  setTimeout(() => setFlagsFromString('--heap-growing-percent=100'), START_UP_MS).unref();
}
