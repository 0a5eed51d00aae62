const [DEAD_END, START] = [0, 1];

/** Looks up an ASCII name, in either case, where it stands in a page's bytes. It is a trie, so no string is made. */
export class NameTable<Value> {
  /** For each node, the node that each byte leads to. */
  readonly #next: Uint16Array;
  readonly #values: (Value | undefined)[] = [undefined, undefined];

  /** The names are in lower case. */
  constructor(entries: ReadonlyMap<string, Value>) {
    const next = new Uint16Array((START + 1 + [...entries.keys()].join('').length) << 8);
    for (const [name, value] of entries) {
      const upper = name.toUpperCase();
      let node = START;
      for (let at = 0; at < name.length; at++) {
        const row = node << 8;
        node = next[row | name.charCodeAt(at)] || this.#values.push(undefined) - 1;
        next[row | name.charCodeAt(at)] = node;
        next[row | upper.charCodeAt(at)] = node;
      }
      this.#values[node] = value;
    }
    this.#next = next;
  }

  get(bytes: Uint8Array, start: number, end: number): Value | undefined {
    const next = this.#next;
    let node = START;
    for (let at = start; at < end && node !== DEAD_END; at++)
      node = next[(node << 8) | (bytes[at] as number)] as number;
    return this.#values[node];
  }
}
