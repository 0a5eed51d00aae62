// Stands in for merge-thread.ts, since a worker cannot reach a simulated disk. It does the worker's jobs on this thread.
import { mergeFiles } from '../embedded/merge/merge-files.ts';

export class MergeThread {
  constructor(directory, inlineBytes) {
    this.takes = (bytes) => bytes > inlineBytes;
    this.merge = (merge, signal) => mergeFiles(directory, merge, signal);
    this.close = async () => {};
  }
}
