import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { limits } from '../limits.ts';

export interface PdfText {
  readonly text: string;
  readonly title: string;
  /** Set if there was more text than is read. */
  readonly cut: boolean;
}

const WATCH_MS = 20;
const IDLE_MS = 5000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
/** One PDF is read at a time, so the limits hold however many are waiting. */
let last: Promise<unknown> = Promise.resolve();

/** Throws if the library does not load, which must not pass for a PDF without text. */
async function start(): Promise<Worker> {
  const { url } = await import('./pdf-worker.js');
  const started = new Worker(new URL(url), {
    workerData: { pdfChars: limits.analysedBytes },
    resourceLimits: { maxOldGenerationSizeMb: limits.pdfMemoryBytes / 2 ** 20 },
    execArgv: [],
  });
  await once(started, 'message');
  // A damaged file may make the library fail after it has answered.
  return started.on('error', () => {
    if (worker === started) worker = undefined;
  });
}

async function stop(): Promise<void> {
  const old = worker;
  worker = undefined;
  await old?.terminate();
}

async function read(body: Uint8Array): Promise<PdfText | undefined> {
  clearTimeout(idle);
  worker ??= await start();
  const tooMuch = new AbortController();
  const [deadline, ceiling] = [performance.now() + limits.pdfMs, process.memoryUsage.rss() + limits.pdfMemoryBytes];
  // A thread's own limit leaves out buffers, which is where a stream that inflates without end goes.
  const watch = setInterval(() => {
    if (performance.now() > deadline || process.memoryUsage.rss() > ceiling) tooMuch.abort();
  }, WATCH_MS);
  try {
    const copy = new Uint8Array(body);
    worker.postMessage(copy, [copy.buffer]);
    const [answer] = await once(worker, 'message', { signal: tooMuch.signal });
    worker.unref();
    idle = setTimeout(stop, IDLE_MS).unref();
    return answer;
  } catch {
    await stop();
    return undefined;
  } finally {
    clearInterval(watch);
  }
}

/** Undefined if the file is damaged, needs a password, or takes more time or memory than the limits allow. */
export function readPdf(body: Uint8Array): Promise<PdfText | undefined> {
  if (body.length > limits.pdfBytes) return Promise.resolve(undefined);
  const mine = last.then(() => read(body));
  last = mine.catch(() => {});
  return mine;
}
