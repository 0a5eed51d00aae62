/** A place in the cache. */
export interface Slot<T = unknown> {
  /** Undefined once it has left the cache. */
  item: T | undefined;
  readonly bytes: number;
  used: boolean;
  next: Slot | undefined;
}

/** What a slot holds, which then stays for longer. */
export function take<T>(slot: Slot<T> | undefined): T | undefined {
  if (slot) slot.used = true;
  return slot?.item;
}

/** Frees what a slot holds. Its bytes still count until its turn to leave comes, which keeps the queue short. */
export function empty(slot: Slot | undefined): void {
  if (!slot) return;
  slot.item = undefined;
  slot.used = false;
}

const SLOT_OVERHEAD_BYTES = 400;
const MISSES_REMEMBERED = 1024;

/** One budget for the blocks of all files. Blocks leave in the order they came, unless they were used again. */
export class BlockCache {
  readonly #budgetBytes: number;
  readonly #misses = new Int32Array(MISSES_REMEMBERED);
  #bytes = 0;
  #oldest: Slot | undefined;
  #newest: Slot | undefined;

  constructor(budgetBytes: number) {
    this.#budgetBytes = budgetBytes;
  }

  /** Notes a miss, and says whether the same block was missed lately. A wrong answer costs only time. */
  missedAgain(file: number, offset: number): boolean {
    const hash = Math.imul(Math.imul(file, 0x85ebca6b) ^ offset, 0x9e3779b1);
    const slot = (hash >>> 16) % MISSES_REMEMBERED;
    const again = this.#misses[slot] === hash;
    this.#misses[slot] = hash;
    return again;
  }

  /** Undefined if the item is too large. */
  add<T>(item: T, itemBytes: number): Slot<T> | undefined {
    const bytes = itemBytes + SLOT_OVERHEAD_BYTES;
    if (bytes > this.#budgetBytes / 2) return undefined;
    this.#bytes += bytes;
    while (this.#bytes > this.#budgetBytes && this.#oldest) this.#age(this.#oldest);
    const slot: Slot<T> = { item, bytes, used: false, next: undefined };
    this.#enqueue(slot);
    return slot;
  }

  #age(slot: Slot): void {
    this.#oldest = slot.next;
    slot.next = undefined;
    if (slot.used) {
      slot.used = false;
      this.#enqueue(slot);
    } else {
      slot.item = undefined;
      this.#bytes -= slot.bytes;
    }
  }

  #enqueue(slot: Slot): void {
    if (this.#oldest && this.#newest) this.#newest.next = slot;
    else this.#oldest = slot;
    this.#newest = slot;
  }
}
