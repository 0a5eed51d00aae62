// A B+ tree that copies a node before changing it if it was frozen for a snapshot, so a snapshot costs nothing to take.
// Nodes are never empty. They are not rebalanced after deletes, since a memtable's life is short.
import { type Binary, lowerBound, type Span } from '../../keys/binary.ts';
import type { Cursor, SortedRun } from '../layer.ts';

const MAX_ENTRIES = 64;

interface Node {
  readonly epoch: number;
  readonly leaf: boolean;
  /** In a branch, the greatest key under each child. */
  readonly keys: Binary[];
  /** In a branch, the children. In a leaf, what stands for each value. */
  readonly items: unknown[];
}

const lastKey = (node: Node): Binary => node.keys[node.keys.length - 1] as Binary;

class TreeCursor<Item> implements Cursor {
  key: Binary | undefined;
  readonly #root: Node;
  readonly #valueOf: (item: Item) => Buffer;
  #leaf: Node;
  #index = 0;

  constructor(root: Node, toValue: (item: Item) => Buffer) {
    this.#valueOf = toValue;
    this.#root = root;
    this.#leaf = root;
  }

  value(): Buffer {
    return this.#valueOf(this.#leaf.items[this.#index] as Item);
  }

  seek(key: Binary): void {
    let node = this.#root;
    let index = lowerBound(node.keys, key);
    while (!node.leaf && index < node.keys.length) {
      node = node.items[index] as Node;
      index = lowerBound(node.keys, key);
    }
    this.#leaf = node;
    this.#index = index;
    this.key = node.keys[index];
  }

  next(): void {
    if (++this.#index < this.#leaf.keys.length) this.key = this.#leaf.keys[this.#index];
    else this.seek(`${this.key}\x00`);
  }
}

class TreeSnapshot<Item> implements SortedRun {
  readonly #root: Node;
  readonly #valueOf: (item: Item) => Buffer;

  constructor(root: Node, toValue: (item: Item) => Buffer) {
    this.#root = root;
    this.#valueOf = toValue;
  }

  cursor(): Cursor {
    return new TreeCursor(this.#root, this.#valueOf);
  }

  before(key: Binary): Binary | undefined {
    let best: Binary | undefined;
    for (let node: Node | undefined = this.#root; node; ) {
      const index = lowerBound(node.keys, key);
      if (index > 0) best = node.keys[index - 1];
      node = node.leaf ? undefined : (node.items[index] as Node | undefined);
    }
    return best;
  }

  mayHold(): boolean {
    return true;
  }
}

export class Tree<Item> {
  readonly #valueOf: (item: Item) => Buffer;
  #root: Node | undefined;
  #epoch = 0;

  constructor(toValue: (item: Item) => Buffer) {
    this.#valueOf = toValue;
  }

  /** The entries, or undefined if there are none. It is good until the next change, or for ever after `freeze`. */
  snapshot(): SortedRun | undefined {
    return this.#root && new TreeSnapshot(this.#root, this.#valueOf);
  }

  freeze(): void {
    this.#epoch++;
  }

  set(key: Binary, value: Item): void {
    const root = this.#root ? this.#own(this.#root) : this.#node(true, [], []);
    // Keys often come in order.
    const isLast = root.keys.length === 0 || lastKey(root) < key;
    const sibling = this.#insert(root, key, value, isLast);
    this.#root = sibling ? this.#node(false, [lastKey(root), lastKey(sibling)], [root, sibling]) : root;
  }

  delete(span: Span): void {
    if (this.#root) this.#root = this.#remove(this.#root, span);
  }

  #node(leaf: boolean, keys: Binary[], items: unknown[]): Node {
    return { epoch: this.#epoch, leaf, keys, items };
  }

  #own(node: Node): Node {
    return node.epoch === this.#epoch ? node : this.#node(node.leaf, node.keys.slice(), node.items.slice());
  }

  /** Returns the upper half of `node` if it had to split. */
  #insert(node: Node, key: Binary, value: Item, isLast: boolean): Node | undefined {
    const { keys, items } = node;
    const found = isLast ? keys.length : lowerBound(keys, key);
    if (!node.leaf) {
      const index = Math.min(found, keys.length - 1);
      const child = this.#own(items[index] as Node);
      const sibling = this.#insert(child, key, value, isLast);
      items[index] = child;
      keys[index] = lastKey(child);
      if (sibling) {
        keys.splice(index + 1, 0, lastKey(sibling));
        items.splice(index + 1, 0, sibling);
      }
    } else if (found === keys.length || keys[found] === key) {
      keys[found] = key;
      items[found] = value;
    } else {
      // `splice` would allocate.
      for (let index = keys.length; index > found; index--) {
        keys[index] = keys[index - 1] as Binary;
        items[index] = items[index - 1];
      }
      keys[found] = key;
      items[found] = value;
    }
    if (keys.length <= MAX_ENTRIES) return undefined;
    return this.#node(node.leaf, keys.splice(MAX_ENTRIES / 2), items.splice(MAX_ENTRIES / 2));
  }

  /** Returns what is left of `shared`, if anything. */
  #remove(shared: Node, span: Span): Node | undefined {
    const first = lowerBound(shared.keys, span.start);
    const last = lowerBound(shared.keys, span.end);
    if (first === shared.keys.length || (shared.leaf && first === last)) return shared;
    const node = this.#own(shared);
    // Of the children in the span, only those at its two edges can have anything left.
    const edges = node.leaf ? [] : first === last ? [first] : [first, last];
    const children = node.items as Node[];
    const left = edges.flatMap((index) => (children[index] && this.#remove(children[index], span)) ?? []);
    const count = last - first + (node.leaf ? 0 : 1);
    node.keys.splice(first, count, ...left.map(lastKey));
    node.items.splice(first, count, ...left);
    return node.keys.length > 0 ? node : undefined;
  }
}
