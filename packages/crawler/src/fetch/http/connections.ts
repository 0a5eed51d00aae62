import { AddressGuard, isLoopback, type Resolver } from './addresses.ts';
import { type Endpoint, endpointOf, parseRoute, type Route, routeFor } from './connect-to.ts';
import type { Exchange, Outgoing } from './connection.ts';
import { Dialler, type DialOptions } from './dialler.ts';
import { Pool } from './pool.ts';
import type { Environment } from './proxies.ts';

export interface NetworkOptions {
  /** In place of the system's. */
  readonly resolve?: Resolver;
  /** The certificate authorities to trust in place of Node's, as PEM. */
  readonly ca?: string | readonly string[];
  /** More authorities to trust, as PEM. They add to `ca` or else to those built into Node, as `NODE_EXTRA_CA_CERTS` does. */
  readonly extraCa?: string;
  /** Where the proxy variables are read. By default `process.env`. */
  readonly env?: Environment;
}

/** Sends each request on a connection of its own, which is kept for the next. */
export class Connections {
  readonly #dialler: Dialler;
  readonly #pool = new Pool();
  readonly #routes = new Map<string, readonly Route[]>();

  /** Only the hosts of the `named` URLs may be at private addresses. */
  constructor(named: readonly string[], { resolve, ca, extraCa, env = process.env }: NetworkOptions = {}) {
    const guard = new AddressGuard(
      named.map((url) => endpointOf(new URL(url))),
      resolve,
    );
    this.#dialler = new Dialler(guard, { ca, extraCa }, env);
  }

  isLoopback(url: URL, connectTo: readonly string[] = []): boolean {
    return isLoopback(this.#routeOf(url, connectTo)?.hostname ?? endpointOf(url).hostname);
  }

  /** Resolves once there is a connection, and the request is on its way. */
  async send(request: Outgoing, options: DialOptions, connectTo: readonly string[] = []): Promise<Exchange> {
    const { url } = request;
    const connection = await this.#pool.take(
      `${url.origin} ${connectTo}`,
      () => this.#dialler.dial(url, this.#routeOf(url, connectTo), options),
      options.signal,
    );
    try {
      options.signal.throwIfAborted();
      return connection.send(request);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  close(): void {
    this.#pool.close();
  }

  #routeOf(url: URL, connectTo: readonly string[]): Partial<Endpoint> | undefined {
    const key = connectTo.join(' ');
    const routes = this.#routes.get(key) ?? connectTo.map(parseRoute);
    this.#routes.set(key, routes);
    return routeFor(routes, endpointOf(url));
  }
}
