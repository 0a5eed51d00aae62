// From the bounds of a span of rows back to keys that a caller can compare with their own.
import { isUtf8 } from 'node:buffer';
import { type Binary, END, successor, toBytes, unescapeBinary } from '../keys/binary.ts';
import type { RowKeyType } from '../schema/definition.ts';

const LAST_CODE_POINT = 0x10ffff;
const BEFORE_SURROGATES = 0xd7ff;
const AFTER_SURROGATES = 0xe000;

/** A bound is an escaped prefix, a row, or what follows either: the same with a last byte that is one higher. */
function bytesAt(bound: Binary): Binary | undefined {
  if (bound >= END) return undefined;
  const [, escaped = '', ending] = /^((?:[^\0\xff]|\0\xff|\xff\x02)*)(.*)$/s.exec(bound) ?? [];
  const bytes = unescapeBinary(escaped);
  if (ending === '\0\x02') return `${bytes}\0`;
  if (ending === '\xff') return `${bytes}\xff`;
  return ending === '\xff\x03' ? successor(bytes) : bytes;
}

/** The least text above all that starts with `prefix`, in the order of UTF-8. */
function textAfter(prefix: string): string | undefined {
  const characters = [...prefix];
  const last = characters.findLastIndex((character) => character.codePointAt(0) !== LAST_CODE_POINT);
  const point = characters[last]?.codePointAt(0);
  if (point === undefined) return undefined;
  return (
    characters.slice(0, last).join('') +
    String.fromCodePoint(point === BEFORE_SURROGATES ? AFTER_SURROGATES : point + 1)
  );
}

/** The least row key that is at or after a span's bound, if there is one. */
export function rowKeyAt(bound: Binary, type: RowKeyType): string | Uint8Array | undefined {
  const binary = bytesAt(bound);
  if (binary === undefined) return undefined;
  const bytes = toBytes(binary);
  if (type === 'bytes') return bytes;
  if (isUtf8(bytes)) return bytes.toString();
  // Only raising the last byte of a prefix can have spoilt it.
  bytes.writeUInt8(bytes.readUInt8(bytes.length - 1) - 1, bytes.length - 1);
  return textAfter(bytes.toString());
}
