const TYPES = new Set(['warcinfo', 'filedesc', 'request', 'resource', 'metadata', 'conversion', 'continuation']);

const HINTS: Readonly<Record<string, string>> = {
  conversion: ' A WET file has only the text of pages; import the WARC file that it was made from.',
  metadata: ' A WAT file has only facts about pages; import the WARC file that it was made from.',
};

/** Counts the records of a file that are no captures, to say what it holds if it holds nothing else. */
export class OtherRecords {
  readonly #counts = new Map<string, number>();

  add(type: string): void {
    const name = TYPES.has(type) ? type : 'unknown';
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  explain(file: string): string {
    const counts = [...this.#counts].sort(([, a], [, b]) => b - a);
    if (counts.length === 0) return `${file} holds no captures: its list of entries is empty.`;
    const kinds = counts.map(([type, count]) => `${count.toLocaleString('en')} ${type} record${count > 1 ? 's' : ''}`);
    const commonest = counts.find(([type]) => type !== 'warcinfo')?.[0] ?? '';
    return `${file} holds no captures, only ${new Intl.ListFormat('en-GB').format(kinds)}.${HINTS[commonest] ?? ''}`;
  }
}
