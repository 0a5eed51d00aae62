// The Chrome DevTools Protocol over a pipe: JSON messages, each ended by a zero byte.
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { limits } from '../limits.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

interface Message {
  readonly id?: number;
  readonly sessionId?: string;
  readonly method?: string;
  readonly params?: { readonly sessionId?: string };
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

/** The browser refused a command, or its target went away first. */
export class ProtocolError extends Error {}

/** For a command that may well come too late, when its page has gone. */
export const ignore = (): void => {};

/** The conversation with one target: the browser itself, a page, a frame in another process, or a worker. */
export class Session {
  readonly #write: (message: object) => void;
  readonly #listeners = new Map<string, ((params: never) => void)[]>();
  readonly #pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #ended = false;

  constructor(write: (message: object) => void) {
    this.#write = write;
  }

  send<M extends keyof Commands>(method: M, params?: Commands[M]['paramsType'][0]): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(new ProtocolError('The target has closed'));
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.#write({ id: this.#lastId, method, params });
    });
  }

  on<E extends keyof Events>(event: E, listener: (params: Events[E][0]) => void): void {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  receive({ id = 0, method = '', params, result, error }: Message): void {
    for (const listener of this.#listeners.get(method) ?? []) listener(params as never);
    if (error) this.#pending.get(id)?.reject(new ProtocolError(error.message));
    else this.#pending.get(id)?.resolve(result as never);
    this.#pending.delete(id);
  }

  end(): void {
    this.#ended = true;
    for (const { reject } of this.#pending.values()) reject(new ProtocolError('The target has closed'));
    this.#pending.clear();
  }
}

export class DevTools {
  readonly #input: Writable;
  readonly #sessions = new Map<string | undefined, Session>();
  readonly browser: Session;

  constructor(input: Writable, output: Readable) {
    this.#input = input.on('error', ignore);
    this.browser = this.session(undefined);
    let parts: Buffer[] = [];
    let bytes = 0;
    output.on('error', ignore).on('data', (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
        this.#receive(JSON.parse(Buffer.concat([...parts, chunk.subarray(start, end)]).toString()));
        [parts, bytes, start] = [[], 0, end + 1];
      }
      parts.push(chunk.subarray(start));
      bytes += chunk.length - start;
      if (bytes > limits.messageBytes) output.destroy();
    });
    output.on('close', () => {
      for (const id of this.#sessions.keys()) this.end(id);
    });
  }

  /** Opens the session of a target that has just been attached. */
  session(sessionId: string | undefined): Session {
    const session = new Session((message) => this.#input.write(`${JSON.stringify({ ...message, sessionId })}\0`));
    this.#sessions.set(sessionId, session);
    return session;
  }

  /** Rejects the session's commands that are under way, and forgets it. */
  end(sessionId: string | undefined): void {
    this.#sessions.get(sessionId)?.end();
    this.#sessions.delete(sessionId);
  }

  #receive(message: Message): void {
    this.#sessions.get(message.sessionId)?.receive(message);
    if (message.method === 'Target.detachedFromTarget') this.end(message.params?.sessionId ?? '');
  }
}
