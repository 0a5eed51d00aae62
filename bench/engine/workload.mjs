// One round of the Bigtable paper's benchmarks on one store, with one call at a time.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { inScratch, peakMb } from '../frame/measure.mjs';
import { STORES } from './stores.mjs';

const VALUE_BYTES = 1000;
const BATCH_ROWS = 1000;
/** A table is filled in batches, but for its last rows, which are written singly. */
const SINGLE_WRITES = 25_000;
const READS = 40_000;
/** The rows that are read from memory: few enough for every store's cache. */
const HOT_ROWS = 10_000;
const WARM_UP_ROWS = 15_000;
const QUIET_MS = 100;
/** A prime, so that multiplying by it visits every row of a smaller table once. */
const STRIDE = 2_654_435_761;

const noise = randomBytes(1024 * 1024);
const startOf = (row) => (row * 7919) % (noise.length - VALUE_BYTES);
const keyOf = (row) => `row-${String(row).padStart(12, '0')}`;
const valueFor = (row) => noise.subarray(startOf(row), startOf(row) + VALUE_BYTES);
const scattered = (index, rows) => (index * (STRIDE % rows)) % rows;

function check(row, value) {
  if (noise.compare(value, 0, value.length, startOf(row), startOf(row) + VALUE_BYTES) !== 0)
    assert.fail(`Row ${row} came back with another value.`);
}

/** The rate by the clock, and the processor time of one operation on all threads. */
async function timed(count, work) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(used);
  return { perSecond: (1000 * count) / (performance.now() - start), cpuMicros: (user + system) / count };
}

/** Waits for flushes and compactions to end, so that one measurement does not pay for the one before it. */
async function quiet() {
  for (let calm = 0, waitedMs = 0; calm < 2; waitedMs += QUIET_MS) {
    assert.ok(waitedMs < 600_000, 'The store was still busy after ten minutes.');
    const { cpuMicros } = await timed(1, () => sleep(QUIET_MS));
    calm = cpuMicros < 0.15 * 1000 * QUIET_MS ? calm + 1 : 0;
  }
}

async function fill(store, rows, rowAt) {
  const singles = Math.min(SINGLE_WRITES, Math.ceil(rows / 4));
  const batched = await timed(rows - singles, async () => {
    for (let next = 0; next < rows - singles; ) {
      const entries = [];
      for (; entries.length < BATCH_ROWS && next < rows - singles; next++)
        entries.push([keyOf(rowAt(next)), valueFor(rowAt(next))]);
      await store.putAll(entries);
    }
  });
  await quiet();
  const single = await timed(singles, async () => {
    for (let next = rows - singles; next < rows; next++) await store.put(keyOf(rowAt(next)), valueFor(rowAt(next)));
  });
  return { batched, single };
}

function read(get, count, rowAt) {
  return timed(count, async () => {
    for (let index = 0; index < count; index++) {
      const row = rowAt(index);
      check(row, await get(keyOf(row)));
    }
  });
}

function scan(store, rows) {
  return timed(rows, async () => {
    let row = 0;
    await store.scan((key, value) => {
      if (key !== keyOf(row)) assert.fail(`The scan gave ${key} in place of row ${row}.`);
      check(row++, value);
    });
    assert.equal(row, rows);
  });
}

async function readEveryWay(store, rows, delays) {
  await quiet();
  const count = Math.min(READS, rows);
  const anywhere = () => Math.floor(Math.random() * rows);
  const hot = () => Math.floor(Math.random() * Math.min(HOT_ROWS, rows));
  const results = { scans: await scan(store, rows), randomReads: await read(store.get, count, anywhere) };
  results.sequentialReads = await read(store.get, count, (index) => ((rows - count) >> 1) + index);
  await read(store.get, count, hot);
  results.memoryReads = await read(store.get, count, hot);
  // Blocking calls stall the loop by design.
  delays.disable();
  if (store.getSync) results.blockingReads = await read(store.getSync, count, anywhere);
  return results;
}

/** Fills a table in order and scans it to check it, then fills another at random, reopens it and times its reads. */
async function measure(name, rows) {
  async function opened(directory, work) {
    const store = await STORES[name](directory);
    return work(store).finally(() => store.close());
  }
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const sequential = await inScratch((directory) =>
    opened(directory, async (store) => {
      const rates = await fill(store, rows, (index) => index);
      await scan(store, rows);
      return rates;
    }).finally(() => delays.disable()),
  );
  return inScratch(async (directory) => {
    // Only now, since removing the first table is no work of the store's.
    const laterDelays = monitorEventLoopDelay({ resolution: 1 });
    laterDelays.enable();
    const random = await opened(directory, (store) => fill(store, rows, (index) => scattered(index, rows)));
    const reads = await opened(directory, (store) => readEveryWay(store, rows, laterDelays));
    return {
      sequentialWrites: sequential.single,
      randomWrites: random.single,
      sequentialBatches: sequential.batched,
      randomBatches: random.batched,
      ...reads,
      stallMs: Math.max(delays.max, laterDelays.max) / 1e6,
      peakMb: peakMb(),
    };
  });
}

/** A small round goes first and does not count, so that the compiler's start is in nobody's figures. */
export async function round({ name, rows }) {
  await measure(name, Math.min(rows, WARM_UP_ROWS));
  return measure(name, rows);
}
