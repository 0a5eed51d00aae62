import type { Pace } from './background.ts';
import { reportLimits } from './limits.ts';

const DAMPING = 0.85;
const CONVERGED = 1e-6;

/** The links among pages that are numbered from 0, in four bytes for each. */
export class LinkGraph {
  readonly #targets: (Int32Array | undefined)[];
  /** How many more links it may hold. */
  #room: number;
  /** Set once some links were left out. */
  sampled = false;

  constructor(pages: number, room: number = reportLimits.rankedLinks) {
    this.#targets = new Array(pages).fill(undefined);
    this.#room = room;
  }

  /** Pages come in order. Each may take half of the room that is left, less a fair share for those after it. */
  add(page: number, targets: readonly number[]): void {
    const left = this.#targets.length - page;
    const share = Math.floor(Math.max(this.#room / left, Math.min(this.#room / 2, this.#room - 10 * left)));
    const count = Math.min(targets.length, share);
    this.sampled ||= count < targets.length;
    this.#room -= count;
    const pick = (_: unknown, index: number): number => targets[Math.floor((index * targets.length) / count)] as number;
    if (count > 0) this.#targets[page] = Int32Array.from({ length: count }, pick);
  }

  /** Each page's PageRank. They sum to 1, and a page without links shares its own among all. */
  async rank(pace: Pace): Promise<Float64Array> {
    const pages = this.#targets.length;
    let [ranks, next] = [new Float64Array(pages).fill(1 / pages), new Float64Array(pages)];
    for (let round = 0, moved = 1; round < reportLimits.rankRounds && moved > CONVERGED; round++) {
      let passed = 0;
      next.fill(0);
      for (let start = 0; start < pages; start += 2048) {
        passed += this.#pass(ranks, next, start, Math.min(pages, start + 2048));
        await pace();
      }
      moved = 0;
      for (let page = 0; page < pages; page++) {
        next[page] = (next[page] as number) + (1 - passed) / pages;
        moved += Math.abs((next[page] as number) - (ranks[page] as number));
      }
      [ranks, next] = [next, ranks];
    }
    return ranks;
  }

  /** Passes rank along the links of some pages, and returns how much. */
  #pass(ranks: Float64Array, next: Float64Array, start: number, end: number): number {
    let passed = 0;
    for (let page = start; page < end; page++) {
      const targets = this.#targets[page];
      if (!targets) continue;
      const given = DAMPING * (ranks[page] as number);
      passed += given;
      for (const target of targets) next[target] = (next[target] as number) + given / targets.length;
    }
    return passed;
  }
}
