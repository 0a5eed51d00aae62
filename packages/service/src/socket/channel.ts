// A connection carries one command. Each message is a 32-bit length and then a value in V8's serialisation.
import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';
import type { ErrorCode } from '@webtable/engine';
import type { CommandEvent } from '../commands/command.ts';
import type { CommandName } from '../commands/index.ts';
import { limits } from '../limits.ts';

/** Raise it when a process would misread the messages, inputs or results of the release before. */
export const PROTOCOL = 1;

export interface Request {
  readonly protocol: number;
  readonly name: CommandName;
  readonly input: unknown;
  readonly earlier: unknown;
}

/**
 * A connection that ends without a result or an error hands the command back. The holder says `alive` at once and then
 * every second. It begins only when that is answered with `go`, so a request whose process has since ended does nothing.
 * Anything after `go` stops the command.
 */
export type Reply =
  | { readonly alive: true }
  | { readonly event: CommandEvent }
  | { readonly checkpoint: unknown }
  | { readonly result: unknown }
  | { readonly error: { readonly message: string; readonly code?: ErrorCode; readonly syscall?: string } };

export function send(socket: Socket, message: Request | Reply | 'go' | 'stop'): void {
  const bytes = serialize(message);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(bytes.length);
  if (socket.writable) socket.write(Buffer.concat([length, bytes]));
}

/** The messages that arrive, until the connection ends in any way. Throws for one that cannot be read. */
export async function* receive<T>(socket: Socket): AsyncGenerator<T> {
  const chunks: AsyncIterator<Buffer> = socket.iterator({ destroyOnReturn: false });
  let [waiting, waitingBytes]: [Buffer[], number] = [[], 0];
  const take = async (count: number): Promise<Buffer | undefined> => {
    while (waitingBytes < count) {
      const next = await chunks.next().catch(() => undefined);
      if (!next || next.done) return undefined;
      waiting.push(next.value);
      waitingBytes += next.value.length;
    }
    const all = waiting.length > 1 ? Buffer.concat(waiting) : (waiting[0] as Buffer);
    [waiting, waitingBytes] = [[all.subarray(count)], all.length - count];
    return all.subarray(0, count);
  };
  for (let head = await take(4); head; head = await take(4)) {
    const length = head.readUInt32LE();
    if (length === 0 || length > limits.messageBytes) throw new Error(`A message of ${length} bytes is refused.`);
    const bytes = await take(length);
    if (!bytes) return;
    yield deserialize(bytes);
  }
}
