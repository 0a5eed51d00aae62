import { once } from 'node:events';
import net, { isIP, type LookupFunction, type Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { limits } from '../limits.ts';
import type { Endpoint } from './connect-to.ts';

export interface TlsOptions {
  /** What the certificate must name. */
  readonly hostname: string;
  readonly ca: string[] | undefined;
  readonly protocols: string[];
}

/** Waits for a step in setting up a socket, and closes the socket if the step fails. */
export async function settingUp<T>(socket: Socket, step: Promise<T>): Promise<T> {
  // An error is also reported to the step or the request that is under way, if there is one.
  socket.on('error', () => {});
  try {
    return await step;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

function lookupIn(addresses: readonly string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_, { all }, callback) => process.nextTick(callback, null, all ? found : addresses[0], found[0]?.family);
}

/** The socket is given the very addresses that were checked, so a second answer from DNS cannot differ. */
export async function connectTcp(
  { hostname, port }: Endpoint,
  addresses: readonly string[],
  signal: AbortSignal,
): Promise<Socket> {
  const socket = net.connect({
    host: hostname,
    port,
    lookup: lookupIn(addresses),
    noDelay: true,
    autoSelectFamilyAttemptTimeout: limits.addressAttemptMs,
  });
  await settingUp(socket, once(socket, 'connect', { signal }));
  return socket;
}

export async function startTls(
  socket: Socket,
  { hostname, ca, protocols }: TlsOptions,
  signal: AbortSignal,
): Promise<TLSSocket> {
  const { connect } = await import('node:tls');
  const servername = isIP(hostname) ? undefined : hostname;
  const secure = connect({ socket, host: hostname, servername, ca, ALPNProtocols: protocols });
  await settingUp(secure, once(secure, 'secureConnect', { signal }));
  return secure;
}
