import type { Exchange } from './exchange.ts';

export interface Outgoing {
  readonly method: 'GET' | 'POST';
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
