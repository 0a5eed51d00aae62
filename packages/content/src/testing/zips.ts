import { crc32, deflateRawSync } from 'node:zlib';

/** A ZIP file. `statedBytes` is what each entry claims to inflate to, in place of the truth. */
export function zipOf(files: Record<string, string>, statedBytes?: number): Buffer {
  const [local, central]: [Buffer[], Buffer[]] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), deflateRawSync(text)];
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(8, 4);
    shared.writeUInt32LE(crc32(text), 10);
    shared.writeUInt32LE(data.length, 14);
    shared.writeUInt32LE(statedBytes ?? Buffer.byteLength(text), 18);
    shared.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(Buffer.concat(local).length, 10);
    local.push(Buffer.from('PK\x03\x04'), shared, name, data);
    central.push(Buffer.from('PK\x01\x02\0\0'), shared, place, name);
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  for (const at of [8, 10]) end.writeUInt16LE(Object.keys(files).length, at);
  end.writeUInt32LE(Buffer.concat(central).length, 12);
  end.writeUInt32LE(Buffer.concat(local).length, 16);
  return Buffer.concat([...local, ...central, end]);
}
