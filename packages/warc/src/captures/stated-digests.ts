import { createHash } from 'node:crypto';
import { base32 } from '@webtable/content';

const DIGEST_BYTES: Readonly<Record<string, number>> = { md5: 16, sha1: 20, sha256: 32, sha512: 64 };

/** An algorithm, a colon and the digest in base 32. */
export type Digest = `${string}:${string}`;

/** The one spelling of a digest that a record gives in base 32, hex or base 64. Undefined if it is none that we know. */
export function readDigest(stated: string | undefined): Digest | undefined {
  const [, label = 'sha1', value = ''] = /^(?:(md5|sha-?\d+):)?([\w+/-]+)=*$/i.exec(stated ?? '') ?? [];
  const algorithm = label.toLowerCase().replace('-', '');
  const bytes = DIGEST_BYTES[algorithm] ?? Number.NaN;
  if (value.length === Math.ceil((bytes * 8) / 5)) return `${algorithm}:${value.toUpperCase()}`;
  if (value.length === bytes * 2) return `${algorithm}:${base32(Buffer.from(value, 'hex'))}`;
  if (value.length === Math.ceil((bytes * 8) / 6)) return `${algorithm}:${base32(Buffer.from(value, 'base64'))}`;
  return undefined;
}

export function sha1Of(...parts: readonly Uint8Array[]): Digest {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part);
  return `sha1:${base32(hash.digest())}`;
}

export function isDigestOf(digest: Digest, bytes: Uint8Array): boolean {
  const [algorithm = '', value] = digest.split(':');
  return base32(createHash(algorithm).update(bytes).digest()) === value;
}
