// A Bloom filter of rows. Ten bits and seven probes for each give about 1% false positives.

const BITS_PER_ROW = 10;
const PROBES = 7;

/** FNV-1a of the row that starts a key, with a final mix so that the high bits depend on the last byte. */
export function hashRow(bytes: Buffer, keyAt: number, keyEnd: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = keyAt, previous = -1; at < keyEnd; at++) {
    const byte = bytes[at] as number;
    hash = Math.imul(hash ^ byte, 0x01000193);
    // The row ends with its terminator.
    if (previous === 0 && byte === 1) break;
    previous = byte;
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

function bitOf(hash: number, probe: number, bits: number): number {
  return ((hash + Math.imul(probe, (hash >>> 17) | (hash << 15))) >>> 1) % bits;
}

export function buildFilter(hashes: readonly number[]): Buffer {
  const filter = Buffer.alloc(Math.max(8, Math.ceil((hashes.length * BITS_PER_ROW) / 8)));
  for (const hash of hashes) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(hash, probe, filter.length * 8);
      filter[bit >>> 3] = (filter[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }
  return filter;
}

export function filterMayHold(filter: Buffer, hash: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = bitOf(hash, probe, filter.length * 8);
    if (!((filter[bit >>> 3] as number) & (1 << (bit & 7)))) return false;
  }
  return true;
}
