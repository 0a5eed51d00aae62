// The other end of `MergeThread`.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { WebtableError } from '../../errors.ts';
import { Directory } from '../disk/directory.ts';
import { diskFileSystem, type FileSystem } from '../disk/file-system.ts';
import { mergeFiles } from './merge-files.ts';
import type { Answer, Order } from './merge-thread.ts';

/** This thread may block, so it writes for itself and leaves the thread pool to the log. */
const blockingDisk: FileSystem = {
  ...diskFileSystem,
  open(path, mode) {
    const file = diskFileSystem.open(path, mode);
    file.write = async (bytes, position) => file.writeNow(bytes, position);
    return file;
  },
};

const port = parentPort as MessagePort;
const directory = new Directory(blockingDisk, workerData as string);
const running = new Map<number, AbortController>();
const answer = (message: Answer): void => port.postMessage(message);

port.on('message', async (order: Order) => {
  const { id } = order;
  if ('abandon' in order) return running.get(id)?.abort();
  const abort = new AbortController();
  running.set(id, abort);
  try {
    answer({ id, written: await mergeFiles(directory, order.merge, abort.signal) });
  } catch (error) {
    const { code, message, cause } = error as WebtableError;
    // A system error's own fields would not survive the crossing.
    const system = cause instanceof Error ? { ...cause, message: cause.message } : undefined;
    answer({ id, failure: { code, message, system } });
  } finally {
    running.delete(id);
  }
});
