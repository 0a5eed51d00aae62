// The two ends of a command that is handed to the process that holds the database.
import type { Socket } from 'node:net';
import { WebtableError } from '@webtable/engine';
import { type CommandEvent, type Context, HAND_BACK } from '../commands/command.ts';
import { COMMANDS } from '../commands/index.ts';
import { limits } from '../limits.ts';
import { PROTOCOL, type Reply, type Request, receive, send } from './channel.ts';
import type { Connection } from './folder.ts';

/** How an attempt at a command keeps in touch with whoever asked for it. */
export type Caller = Pick<Context<unknown>, 'signal' | 'emit' | 'earlier' | 'checkpoint'>;

const PROGRESS: readonly CommandEvent['type'][] = ['visit', 'skip', 'retry', 'imported'];

const otherRelease = (pid: number): WebtableError =>
  new WebtableError(
    'LOCKED',
    `Process ${pid} is writing the database with another release of Webtable or Node. Restart it, or wait for it to end.`,
  );

/** Has the holder run a command. Throws `HAND_BACK` if the holder leaves first. */
export async function handOver(
  { socket, pid }: Connection,
  { name, input }: Pick<Request, 'name' | 'input'>,
  { signal, emit, earlier, checkpoint }: Caller,
): Promise<unknown> {
  const stop = (): void => send(socket, 'stop');
  const message = `Waiting for process ${pid}, which is writing the database and does not answer.`;
  const silence = setTimeout(() => emit({ type: 'warning', message }), limits.answerMs);
  try {
    send(socket, { protocol: PROTOCOL, name, input, earlier });
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    for await (const reply of receive<Reply>(socket)) {
      clearTimeout(silence);
      if ('event' in reply) emit(reply.event);
      else if ('checkpoint' in reply) checkpoint(reply.checkpoint);
      else if ('result' in reply) return reply.result;
      else if ('error' in reply) {
        signal.throwIfAborted();
        const { code, message, syscall } = reply.error;
        throw code ? new WebtableError(code, message) : Object.assign(new Error(message), { syscall });
      }
    }
    throw HAND_BACK;
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', stop);
    socket.destroy();
  }
}

/** Runs the command that arrives on a connection. It is stopped if its process asks for that, or ends. */
export async function answer(
  socket: Socket,
  run: (request: Request, caller: Caller) => Promise<unknown>,
): Promise<void> {
  const messages = receive<Request>(socket);
  const stopper = new AbortController();
  const keepsUp = (): boolean => socket.writableLength < limits.unreadBytes;
  try {
    const { value: request, done } = await messages.next().catch(() => ({ value: undefined, done: false }));
    if (done) return;
    if (request?.protocol !== PROTOCOL || !Object.hasOwn(COMMANDS, request.name)) throw otherRelease(process.pid);
    const stop = (): void => stopper.abort();
    messages.next().then(stop, stop);
    send(socket, { accepted: true });
    let unsent: { checkpoint: unknown } | undefined;
    const result = await run(request, {
      signal: stopper.signal,
      earlier: request.earlier,
      emit: (event) => (keepsUp() || !PROGRESS.includes(event.type)) && send(socket, { event }),
      checkpoint(checkpoint) {
        unsent = keepsUp() ? void send(socket, { checkpoint }) : { checkpoint };
      },
    }).finally(() => unsent && send(socket, unsent));
    send(socket, { result });
  } catch (error) {
    const { message, syscall } = error as NodeJS.ErrnoException;
    const code = error instanceof WebtableError ? error.code : undefined;
    if (error !== HAND_BACK) send(socket, { error: { message, code, syscall } });
  } finally {
    socket.end();
  }
}
