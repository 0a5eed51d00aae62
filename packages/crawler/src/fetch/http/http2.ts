import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from 'node:http2';
import type { Socket } from 'node:net';
import { limits } from '../../limits.ts';
import { type Connection, Exchange, isBodiless, type Outgoing, pathOf } from './connection.ts';

/** How much a server may send before it hears that more is wanted. The protocol's 64 KiB makes a far server slow. */
const WINDOW_BYTES = 1024 * 1024;

/** Node's HTTP/2 client, on a socket that has agreed on that protocol. */
export class Http2Connection implements Connection {
  onFree: () => void = () => {};
  onClose: () => void = () => {};
  readonly #session: ClientHttp2Session;
  readonly #socket: Socket;

  constructor(socket: Socket, origin: string) {
    this.#socket = socket;
    this.#session = connect(origin, {
      createConnection: () => socket,
      maxHeaderListPairs: limits.headerBytes / 32,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: limits.headerBytes },
    })
      .on('connect', (session) => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES))
      // A request that is under way is told of the error too.
      .on('error', () => {})
      .on('close', () => this.onClose());
  }

  get isOpen(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  send({ method, url, headers, body }: Outgoing): Exchange {
    const exchange = new Exchange(() => this.close());
    const stream = this.#session.request(
      { ':method': method, ':authority': url.host, ':path': pathOf(url), ...headers },
      { endStream: !body },
    );
    stream
      .on('response', (head: IncomingHttpHeaders, _flags: number, raw?: string[]) => {
        const status = Number(head[':status']);
        let owedBytes = isBodiless(method, status) ? 0 : Number(head['content-length'] ?? 0);
        exchange.begin(status, raw as string[], stream);
        stream.on('data', ({ length }: Buffer) => {
          owedBytes -= length;
        });
        stream.on('end', () => {
          // Node also ends a stream that was reset, or whose socket closed.
          if (owedBytes > 0 || stream.rstCode) return;
          exchange.end();
          this.onFree();
        });
      })
      .on('error', (error) => exchange.abort(error))
      .on('close', () => exchange.abort(new Error('it was closed before the response had ended')));
    if (body) stream.end(body);
    return exchange;
  }

  close(): void {
    this.#session.destroy();
    this.#socket.destroy();
  }
}
