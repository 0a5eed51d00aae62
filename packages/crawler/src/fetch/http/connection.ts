import type { Readable } from 'node:stream';
import type { Headers } from '@webtable/content/http';

export interface Outgoing {
  readonly method: 'GET' | 'HEAD' | 'OPTIONS' | 'POST';
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer;
}

/** A way to one origin, which carries one request at a time. */
export interface Connection {
  /** Called each time that a response has ended and another request may be sent. */
  onFree: () => void;
  /** Called once it can carry no more requests. */
  onClose: () => void;
  readonly isOpen: boolean;
  send(request: Outgoing): Exchange;
  close(): void;
}

export const pathOf = ({ href, origin }: URL): string => href.slice(origin.length);

/** These responses end with their headers, whatever length those state. */
export const isBodiless = (method: Outgoing['method'], status: number): boolean =>
  method === 'HEAD' || status === 204 || status === 304;

export interface Head {
  readonly status: number;
  readonly headers: Headers;
}

/** Reading from the socket pauses while this much waits to be taken. */
const WAITING_BYTES = 1024 * 1024;

/** One request's response: its head, and then its body piece by piece. A connection fills it. */
export class Exchange implements AsyncIterable<Buffer> {
  readonly head: Promise<Head>;
  #headPromise!: { resolve(head: Head): void; reject(error: unknown): void };
  readonly #drop: () => void;
  #body: Readable | undefined;
  #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #wake: (() => void) | undefined;
  #ended = false;
  #error: Error | undefined;

  /** `drop` closes the connection. */
  constructor(drop: () => void) {
    this.#drop = drop;
    this.head = new Promise((resolve, reject) => {
      this.#headPromise = { resolve, reject };
    });
  }

  /** `raw` has names and values in turn. A value is bytes, one to a character. */
  begin(status: number, raw: readonly string[], body: Readable): void {
    const headers: [string, string][] = [];
    for (let at = 0; at < raw.length; at += 2) {
      const name = (raw[at] as string).toLowerCase();
      if (name !== ':status') headers.push([name, raw[at + 1] as string]);
    }
    this.#body = body.on('data', (chunk: Buffer) => {
      this.#waiting.push(chunk);
      this.#waitingBytes += chunk.length;
      if (this.#waitingBytes > WAITING_BYTES) body.pause();
      this.#wake?.();
    });
    this.#headPromise.resolve({ status, headers });
  }

  end(): void {
    this.#ended = true;
    this.#wake?.();
  }

  /** Fails the exchange and drops its connection, unless all of the response has arrived. */
  abort(reason: Error): void {
    if (this.#error || this.#ended) return;
    this.#error = reason;
    this.#headPromise.reject(reason);
    this.#wake?.();
    this.#drop();
  }

  /** Drops the connection if the body has not all arrived. */
  leave(): void {
    if (!this.#ended) this.abort(new Error('The rest of the response is not wanted.'));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    for (;;) {
      if (this.#error) throw this.#error;
      if (this.#waiting.length > 0) {
        const parts = this.#waiting;
        this.#waiting = [];
        this.#waitingBytes = 0;
        for (const part of parts) yield part;
        if (this.#body?.isPaused()) this.#body.resume();
      } else if (this.#ended) return;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
  }
}
