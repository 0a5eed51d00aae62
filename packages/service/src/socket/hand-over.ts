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

/**
 * Has the holder run a command. Throws `HAND_BACK` if the holder leaves first. One that falls silent, as when it is
 * suspended, is waited for if the caller is `patient` and has not stopped.
 */
export async function handOver(
  { socket, pid }: Connection,
  { name, input, patient }: Pick<Request, 'name' | 'input'> & { readonly patient: boolean },
  { signal, emit, earlier, checkpoint }: Caller,
): Promise<unknown> {
  let state: 'asked' | 'running' | 'silent' = 'asked';
  let ending: unknown = HAND_BACK;
  const leave = (reason: unknown): void => {
    ending = reason;
    socket.destroy();
  };
  const stop = (): void => (state === 'running' ? send(socket, 'stop') : leave(signal.reason));
  const silence = setTimeout(() => {
    const message = `Process ${pid} is writing the database, and does not answer.`;
    if (signal.aborted) leave(signal.reason);
    else if (!patient) leave(new WebtableError('LOCKED', message));
    else emit({ type: 'warning', message: `${message} This command waits for it.` });
    if (state === 'running') state = 'silent';
  }, limits.silenceMs);
  try {
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    send(socket, { protocol: PROTOCOL, name, input, earlier });
    for await (const reply of receive<Reply>(socket)) {
      silence.refresh();
      if (state === 'asked') send(socket, 'go');
      state = 'running';
      if ('event' in reply) emit(reply.event);
      else if ('checkpoint' in reply) checkpoint(reply.checkpoint);
      else if ('result' in reply) return reply.result;
      else if ('error' in reply) {
        signal.throwIfAborted();
        const { code, message, syscall } = reply.error;
        throw code ? new WebtableError(code, message) : Object.assign(new Error(message), { syscall });
      }
    }
    throw ending;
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
  const heartbeat = setInterval(() => keepsUp() && send(socket, { alive: true }), limits.heartbeatMs);
  try {
    const { value: request, done } = await messages.next().catch(() => ({ value: undefined, done: false }));
    if (done) return;
    if (request?.protocol !== PROTOCOL || !Object.hasOwn(COMMANDS, request.name)) throw otherRelease(process.pid);
    send(socket, { alive: true });
    if ((await messages.next()).done) return;
    const stop = (): void => stopper.abort();
    messages.next().then(stop, stop);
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
    clearInterval(heartbeat);
    socket.end();
  }
}
