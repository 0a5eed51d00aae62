import { isIP, type LookupFunction } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { BoundedCache } from '../bounded-cache.ts';
import { limits } from '../limits.ts';
import { AddressGuard, isLoopback, type Resolver } from './addresses.ts';
import { type Endpoint, endpointOf, parseRoute, type Route, routeFor } from './connect-to.ts';
import { Fault } from './faults.ts';

export interface NetworkOptions {
  /** In place of the system's. */
  readonly resolve?: Resolver;
  /** The certificate authorities to trust in place of Node's, as PEM. */
  readonly ca?: string | readonly string[];
}

/** One deadline covers the whole response, so undici's own timers are off. */
const CLIENT = { maxHeaderSize: limits.headerBytes, headersTimeout: 0, bodyTimeout: 0 };

function lookupIn(addresses: readonly string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_, { all }, callback) => process.nextTick(callback, null, all ? found : addresses[0], found[0]?.family);
}

/** Decides where each request connects: by a route, through a proxy, or to an address that the guard allows. */
export class Connections {
  readonly #guard: AddressGuard;
  readonly #ca: string[] | undefined;
  readonly #routes = new Map<string, readonly Route[]>();
  readonly #dispatchers = new Map<string | readonly Route[], Dispatcher>();
  /** The origins that need no proxy. Their addresses are checked as each connection is made. */
  readonly #direct = new BoundedCache<Dispatcher>(2 * limits.activeHosts);

  constructor(seeds: readonly string[], { resolve, ca }: NetworkOptions = {}) {
    this.#guard = new AddressGuard(
      seeds.map((seed) => endpointOf(new URL(seed))),
      resolve,
    );
    this.#ca = ca === undefined ? undefined : [ca].flat();
  }

  isLoopback(url: URL, connectTo: readonly string[] = []): boolean {
    const endpoint = endpointOf(url);
    return isLoopback(routeFor(this.#routesOf(connectTo), endpoint)?.hostname ?? endpoint.hostname);
  }

  async dispatcherFor(url: URL, connectTo: readonly string[] = []): Promise<Dispatcher> {
    const key = `${url.origin} ${connectTo}`;
    const direct = this.#direct.get(key);
    if (direct) return direct;
    const [routes, endpoint] = [this.#routesOf(connectTo), endpointOf(url)];
    const proxy = routeFor(routes, endpoint) || isLoopback(endpoint.hostname) ? '' : getProxyForUrl(url.href);
    if (!proxy) {
      const agent = this.#dispatcher(routes, () => new Agent({ ...CLIENT, connect: this.#connector(routes) }));
      this.#direct.set(key, agent);
      return agent;
    }
    // A name that does not resolve here may still do so at the proxy.
    await this.#guard.allowed(endpoint).catch((error: unknown) => {
      if (error instanceof Fault && error.code === 'private-address') throw error;
    });
    if (!URL.canParse(proxy)) throw new Fault('connection', 'The proxy variable does not hold a URL.');
    // Apart from the other imports, so that the command's bundle loads the rest of undici only for a proxy.
    const { ProxyAgent } = await import('undici');
    return this.#dispatcher(
      proxy,
      () => new ProxyAgent({ ...CLIENT, uri: proxy, proxyTunnel: false, requestTls: { ca: this.#ca } }),
    );
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#dispatchers.values(), (dispatcher) => dispatcher.destroy()));
  }

  #routesOf(connectTo: readonly string[]): readonly Route[] {
    const key = connectTo.join(' ');
    const routes = this.#routes.get(key) ?? connectTo.map(parseRoute);
    this.#routes.set(key, routes);
    return routes;
  }

  #dispatcher(key: string | readonly Route[], create: () => Dispatcher): Dispatcher {
    const dispatcher = this.#dispatchers.get(key) ?? create();
    this.#dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  /** The socket is given the very addresses that were checked, so a second answer from DNS cannot differ. */
  #connector(routes: readonly Route[]): buildConnector.connector {
    return (options, callback) => {
      const asked = endpointOf(options);
      const route = routeFor(routes, asked);
      const to: Endpoint = { hostname: route?.hostname ?? asked.hostname, port: route?.port ?? asked.port };
      (route?.hostname ? this.#guard.resolve(to.hostname) : this.#guard.allowed(asked))
        .then((addresses) => {
          const connect = buildConnector({
            ca: this.#ca,
            timeout: limits.connectMs,
            lookup: lookupIn(addresses),
            maxCachedSessions: 0,
          });
          connect({ ...options, hostname: to.hostname, port: String(to.port) }, callback);
        })
        .catch((error: Error) => callback(error, null));
    };
  }
}
