import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 80 * 1024 * 1024;

/** Fits V8 to a command that may run for a moment or for days. The libraries leave this to the program that uses them. */
export function tuneV8(): void {
  // The optimising compiler takes a fifth of a crawl's processor time, and less when it inlines less.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // With memory to spare, V8 lets the heap grow to four times what is alive before it collects again.
  setFlagsFromString('--heap-growing-percent=70');
  const watch = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=30');
    clearInterval(watch);
  }, 500).unref();
}
