import { type Agent, type ClientRequest, type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { limits } from '../../limits.ts';
import { type Connection, Exchange, type Outgoing, pathOf } from './connection.ts';
import { loginOf, type ProxyServer, refusal, wrongKind } from './proxies.ts';

/** Node's HTTP/1.1 client, on a socket that is already connected. */
export class Http1Connection implements Connection {
  onFree: () => void = () => {};
  onClose: () => void = () => {};
  readonly #socket: Socket;
  readonly #proxy: ProxyServer | undefined;
  /** The pool does the rest of an agent's work. */
  readonly #agent = { keepAlive: true, addRequest: (sent: ClientRequest) => sent.onSocket(this.#socket) };
  #busy = false;

  /** With `proxy`, the socket leads to that proxy, which forwards each request. */
  constructor(socket: Socket, proxy?: ProxyServer) {
    this.#proxy = proxy;
    this.#socket = socket
      .on('close', () => this.onClose())
      .on('free', () => {
        this.#busy = false;
        this.onFree();
      })
      // Bytes that answer no request would be taken for the next one's response.
      .on('data', () => this.#busy || this.close());
  }

  get isOpen(): boolean {
    return this.#socket.writable && this.#socket.readable;
  }

  send({ method, url, headers, body }: Outgoing): Exchange {
    const proxy = this.#proxy;
    const exchange = new Exchange(() => this.close());
    const sent = request({
      agent: this.#agent as unknown as Agent,
      method,
      path: proxy ? url.href : pathOf(url),
      headers: { host: url.host, ...(proxy && loginOf(proxy)), ...headers },
      maxHeaderSize: limits.headerBytes,
    });
    sent.maxHeadersCount = 0;
    this.#busy = true;
    let response: IncomingMessage | undefined;
    sent
      .on('response', (head) => {
        if (proxy && head.statusCode === 407) return exchange.abort(refusal(proxy, 'login'));
        response = head.on('end', () => exchange.end()).on('error', (error) => exchange.abort(error));
        exchange.begin(head.statusCode as number, head.rawHeaders, head);
      })
      .on('error', (error: NodeJS.ErrnoException) => {
        // What follows a whole response costs only the connection.
        if (response?.complete) return;
        exchange.abort(proxy && !response && error.code === 'HPE_INVALID_CONSTANT' ? wrongKind(proxy) : error);
      })
      .on('close', () => response || exchange.abort(new Error('it was closed with no response')))
      .end(body);
    return exchange;
  }

  close(): void {
    this.#socket.destroy();
  }
}
