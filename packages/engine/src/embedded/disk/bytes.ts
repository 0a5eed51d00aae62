import { type Binary, SHORT_BYTES } from '../../keys/binary.ts';

export const MAX_VARINT_BYTES = 5;

export function varintBytes(value: number): number {
  return value < 0x80 ? 1 : Math.ceil((32 - Math.clz32(value)) / 7);
}

/** Writes into a buffer that the caller made large enough. */
export class ByteWriter {
  readonly buffer: Buffer;
  offset: number;

  constructor(buffer: Buffer, offset = 0) {
    this.buffer = buffer;
    this.offset = offset;
  }

  varint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.buffer[this.offset++] = rest | 0x80;
    this.buffer[this.offset++] = rest;
  }

  number(value: number): void {
    this.offset = this.buffer.writeDoubleLE(value, this.offset);
  }

  binary(value: Binary): void {
    const { buffer, offset } = this;
    if (value.length > SHORT_BYTES) buffer.write(value, offset, 'latin1');
    else for (let at = 0; at < value.length; at++) buffer[offset + at] = value.charCodeAt(at);
    this.offset += value.length;
  }

  bytes(value: Buffer): void {
    this.buffer.set(value, this.offset);
    this.offset += value.length;
  }
}

/** Reads bytes whose checksum has been verified. */
export class ByteReader {
  readonly buffer: Buffer;
  offset: number;

  constructor(buffer: Buffer, offset = 0) {
    this.buffer = buffer;
    this.offset = offset;
  }

  get done(): boolean {
    return this.offset >= this.buffer.length;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.buffer[this.offset++] as number;
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return value;
    }
  }

  number(): number {
    this.offset += 8;
    return this.buffer.readDoubleLE(this.offset - 8);
  }

  skip(length: number): void {
    this.offset += length;
  }

  binary(length: number): Binary {
    this.offset += length;
    return this.buffer.toString('latin1', this.offset - length, this.offset);
  }

  bytes(length: number): Buffer {
    this.offset += length;
    return this.buffer.subarray(this.offset - length, this.offset);
  }
}
