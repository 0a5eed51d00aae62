import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { BoundedCache } from '../../bounded-cache.ts';
import { limits } from '../../limits.ts';
import { Fault, faultOf, isOutOfFiles, isSilence } from '../faults.ts';
import { type AddressGuard, isLoopback, isPrivate } from './addresses.ts';
import { type Endpoint, endpointOf } from './connect-to.ts';
import type { Connection } from './connection.ts';
import { unlessAborted, within } from './deadline.ts';
import { httpTunnel } from './http-tunnel.ts';
import { Http1Connection } from './http1.ts';
import { nameServerAnswers } from './name-server.ts';
import { type Environment, type ProxyServer, proxyFor } from './proxies.ts';
import { connectTcp, settingUp, startTls, type Trust } from './sockets.ts';

/** How long each step of connecting may take, and what stops it. */
export interface DialOptions {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

const step = <T>({ timeoutMs, signal }: DialOptions, work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
  within(Math.min(timeoutMs, limits.connectMs), signal, work);

/** Names wait for one another in the system's few threads, so a lookup has all of the time. */
const lookUp = <T>({ timeoutMs, signal }: DialOptions, lookup: Promise<T>): Promise<T> =>
  within(timeoutMs, signal, (late) => unlessAborted(lookup, late));

/** Opens connections: by a route, through a proxy, or to an address that the guard allows. */
export class Dialler {
  readonly #guard: AddressGuard;
  readonly #trust: Trust;
  readonly #env: Environment;
  /** The origins that did not agree on HTTP/1.1 when it was all that they were offered. */
  readonly #offerHttp2 = new BoundedCache<true>(2 * limits.activeHosts);

  constructor(guard: AddressGuard, trust: Trust, env: Environment) {
    this.#guard = guard;
    this.#trust = trust;
    this.#env = env;
  }

  async dial(url: URL, route: Partial<Endpoint> | undefined, options: DialOptions): Promise<Connection> {
    const asked = endpointOf(url);
    const proxy = route || isLoopback(asked.hostname) ? undefined : proxyFor(url, this.#env);
    const secure = url.protocol === 'https:';
    const forwarded = !secure && proxy?.scheme.startsWith('http') === true;
    const connect = (): Promise<Socket> =>
      proxy ? this.#through(proxy, asked, forwarded, options) : this.#directly(asked, route, options);
    if (!secure) return new Http1Connection(await connect(), forwarded ? proxy : undefined);
    const socket = await this.#secured(url, connect, options);
    if (socket.alpnProtocol !== 'h2') return new Http1Connection(socket);
    const { Http2Connection } = await settingUp(socket, import('./http2.ts'));
    return new Http2Connection(socket, url.origin);
  }

  /**
   * A server that is offered HTTP/2 takes it, and Node's client for it cannot always tell a body that was cut off from a
   * whole one. So it is offered only to a server that will not agree on HTTP/1.1.
   */
  async #secured(url: URL, connect: () => Promise<Socket>, options: DialOptions): Promise<TLSSocket> {
    const offer = async (...protocols: string[]): Promise<TLSSocket> => {
      const socket = await connect();
      const tls = { ...this.#trust, hostname: endpointOf(url).hostname, protocols };
      return step(options, (signal) => startTls(socket, tls, signal));
    };
    if (!this.#offerHttp2.get(url.origin)) {
      const socket = await offer('http/1.1').catch((error: NodeJS.ErrnoException) => {
        if (!error.code?.endsWith('NO_APPLICATION_PROTOCOL')) throw error;
      });
      if (socket?.alpnProtocol) return socket;
      socket?.destroy();
      this.#offerHttp2.set(url.origin, true);
    }
    return offer('http/1.1', 'h2');
  }

  async #directly(asked: Endpoint, route: Partial<Endpoint> | undefined, options: DialOptions): Promise<Socket> {
    const to: Endpoint = { hostname: route?.hostname ?? asked.hostname, port: route?.port ?? asked.port };
    let nearby = false;
    try {
      const lookup = route?.hostname ? this.#guard.resolve(to.hostname) : this.#guard.allowed(asked);
      const addresses = await lookUp(options, lookup);
      nearby = addresses.every(isPrivate);
      return await step(options, (signal) => connectTcp(to, addresses, signal));
    } catch (error) {
      if (nearby || !isSilence(error) || (await unlessAborted(nameServerAnswers(to.hostname), options.signal)))
        throw error;
      throw new Fault('local-fault', 'This machine gets no answer from its name server. Check its network.');
    }
  }

  /** A `forwarded` request is sent to the proxy itself. Any other needs a tunnel. */
  async #through(proxy: ProxyServer, to: Endpoint, forwarded: boolean, options: DialOptions): Promise<Socket> {
    // A name that does not resolve here may still do so at the proxy. That of a hidden service must not be asked for.
    const addresses = to.hostname.endsWith('.onion')
      ? []
      : await lookUp(options, this.#guard.allowed(to)).catch((error: unknown) => {
          if (error instanceof Fault && error.code === 'private-address') throw error;
          return [];
        });
    const socket = await this.#reach(proxy, options);
    if (forwarded) return socket;
    const tunnel = async (signal: AbortSignal): Promise<void> =>
      proxy.scheme.startsWith('http')
        ? httpTunnel(socket, proxy, to, signal)
        : (await import('./socks-tunnel.ts')).socksTunnel(socket, proxy, to, addresses, signal);
    await settingUp(socket, step(options, tunnel));
    return socket;
  }

  async #reach(proxy: ProxyServer, options: DialOptions): Promise<Socket> {
    const { hostname, scheme, name } = proxy;
    try {
      const addresses = await lookUp(options, this.#guard.resolve(hostname));
      return await step(options, async (signal) => {
        const socket = await connectTcp(proxy, addresses, signal);
        return scheme === 'https'
          ? startTls(socket, { ...this.#trust, hostname, protocols: ['http/1.1'] }, signal)
          : socket;
      });
    } catch (error) {
      if (isOutOfFiles(error)) throw error;
      const { message } = faultOf(error, hostname, false);
      throw new Fault('local-fault', `${name} cannot be reached. ${message} Start the proxy, or correct the variable.`);
    }
  }
}
