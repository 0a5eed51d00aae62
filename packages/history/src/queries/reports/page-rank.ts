import type { Pace } from './background.ts';
import { reportLimits } from './limits.ts';

const DAMPING = 0.85;
const CONVERGED = 1e-6;

/** The links among pages that are numbered from 0, in four bytes for each. */
export class LinkGraph {
  /** Every link's target, page after page. */
  #targets = new Int32Array(0);
  #links = 0;
  /** Where each page's targets start, and how many it has. */
  readonly #starts: Int32Array;
  readonly #counts: Int32Array;
  /** How many more links it may hold. */
  #room: number;
  /** Set once some links were left out. */
  sampled = false;

  constructor(pages: number, room: number = reportLimits.rankedLinks) {
    this.#starts = new Int32Array(pages);
    this.#counts = new Int32Array(pages);
    this.#room = room;
  }

  /** Pages come in order. Each may take half of the room that is left, less a fair share for those after it. */
  add(page: number, targets: readonly number[]): void {
    const left = this.#counts.length - page;
    const share = Math.floor(Math.max(this.#room / left, Math.min(this.#room / 2, this.#room - 10 * left)));
    const count = Math.min(targets.length, share);
    this.sampled ||= count < targets.length;
    this.#room -= count;
    if (count === 0) return;
    if (this.#links + count > this.#targets.length) {
      const larger = new Int32Array(this.#links + count + Math.min(this.#links, this.#room));
      larger.set(this.#targets);
      this.#targets = larger;
    }
    this.#starts[page] = this.#links;
    this.#counts[page] = count;
    for (let index = 0; index < count; index++)
      this.#targets[this.#links++] = targets[Math.floor((index * targets.length) / count)] as number;
  }

  /** Each page's PageRank. They sum to 1, and a page without links shares its own among all. */
  async rank(pace: Pace): Promise<Float64Array> {
    const pages = this.#counts.length;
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
      const [first, count] = [this.#starts[page] as number, this.#counts[page] as number];
      if (count === 0) continue;
      const given = DAMPING * (ranks[page] as number);
      passed += given;
      for (let link = first; link < first + count; link++) {
        const target = this.#targets[link] as number;
        next[target] = (next[target] as number) + given / count;
      }
    }
    return passed;
  }
}
