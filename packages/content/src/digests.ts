import { hash } from 'node:crypto';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

export function bodyDigest(body: Uint8Array): string {
  return `sha256:${hash('sha256', body)}`;
}

export function base32(bytes: Uint8Array): string {
  let text = '';
  for (let bit = 0; bit < 8 * bytes.length; bit += 5) {
    const pair = ((bytes[bit >> 3] as number) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    text += BASE32[(pair >> (11 - (bit & 7))) & 31];
  }
  return text;
}

/** The digest by which WARC files and CDX indexes name a body. */
export function archiveDigest(body: Uint8Array): string {
  return base32(hash('sha1', body, 'buffer'));
}
