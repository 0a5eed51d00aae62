import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { Fault } from '../faults.ts';
import type { Endpoint } from './connect-to.ts';
import { loginOf, type ProxyServer, refusal, wrongKind } from './proxies.ts';

/** Asks an HTTP proxy to join the socket to an endpoint. */
export async function httpTunnel(socket: Socket, proxy: ProxyServer, to: Endpoint, signal: AbortSignal): Promise<void> {
  const target = `${isIPv6(to.hostname) ? `[${to.hostname}]` : to.hostname}:${to.port}`;
  const sent = request({
    createConnection: () => socket,
    method: 'CONNECT',
    path: target,
    headers: { host: target, connection: 'keep-alive', ...loginOf(proxy) },
  });
  // Closing the socket after the signal is an error too, and by then `once` no longer listens.
  sent.on('error', () => {}).end();
  const [{ statusCode: status = 0 }] = (await once(sent, 'connect', { signal }).catch(() => {
    signal.throwIfAborted();
    throw wrongKind(proxy);
  })) as [IncomingMessage];
  if (status === 407 || status === 401) throw refusal(proxy, 'login');
  if (status >= 500 && status !== 501)
    throw new Fault('connection', `${proxy.name} could not reach ${target} (status ${status}).`);
  if (status >= 300) throw refusal(proxy, { said: `status ${status}` });
}
