import { type Binary, END, type Span } from '../../keys/binary.ts';
import type { Layer } from '../layer.ts';
import { Deletions } from './deletions.ts';

/** The keys that show through a stack of layers, from the end of a span to its start. */
export class BackwardKeys {
  /** How often it has had to step over deleted cells. */
  skipped = 0;
  readonly #layers: readonly Layer[];
  readonly #deletions: Deletions;
  readonly #start: Binary;
  /** Each layer's last answer, which stands until the walk passes it. */
  readonly #candidates: (Binary | undefined)[];

  constructor(layers: readonly Layer[], span: Span) {
    this.#layers = layers;
    this.#deletions = new Deletions(layers);
    this.#start = span.start;
    this.#candidates = layers.map(() => END);
  }

  /** The greatest key below `key`, which must not be above the one given before. */
  before(key: Binary): Binary | undefined {
    let best: Binary | undefined;
    for (let depth = 0; depth < this.#layers.length; depth++) {
      let candidate = this.#candidates[depth];
      if (candidate !== undefined && candidate >= key) {
        candidate = this.#visibleBefore(key, depth);
        this.#candidates[depth] = candidate;
      }
      if (candidate !== undefined && (best === undefined || candidate > best)) best = candidate;
    }
    return best;
  }

  #visibleBefore(key: Binary, depth: number): Binary | undefined {
    const cells = this.#layers[depth]?.cells;
    for (let found = cells?.before(key); found !== undefined && found >= this.#start; ) {
      const hidden = this.#deletions.hiding(found, depth);
      if (!hidden) return found;
      this.skipped++;
      found = cells?.before(hidden.start);
    }
    return undefined;
  }
}
