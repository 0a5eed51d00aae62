// Making a deflate stream takes longer than compressing a block with it, so streams are reset and used again.
import zlib from 'node:zlib';
import { tuning } from '../../limits.ts';

/** By level. */
const idle = new Map<number, zlib.DeflateRaw[]>();

function newStream(level: number): zlib.DeflateRaw {
  // Each write is a whole block, and its output waits in the stream until the write is done.
  const options = { level, flush: zlib.constants.Z_FINISH, chunkSize: 64 * 1024, readableHighWaterMark: 2 ** 30 };
  return zlib.createDeflateRaw(options);
}

/** Gives what `zlib.deflateRaw` does, from the thread pool. `bytes` must not be empty. */
export async function deflate(bytes: Buffer, level: number): Promise<Buffer> {
  const spare = idle.get(level) ?? [];
  idle.set(level, spare);
  const stream = spare.pop() ?? newStream(level);
  await new Promise<void>((resolve, reject) => {
    stream.once('error', reject).write(bytes, (error) => {
      if (error) return reject(error);
      stream.off('error', reject);
      resolve();
    });
  });
  // Without a size, Node 26 gives only the first of the chunks that wait.
  const packed = stream.read(stream.readableLength) as Buffer;
  stream.reset();
  if (spare.length < tuning.idleDeflateStreams) spare.push(stream);
  else stream.destroy();
  return packed;
}
