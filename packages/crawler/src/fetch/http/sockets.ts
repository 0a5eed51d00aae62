import { once } from 'node:events';
import net, { isIP, type LookupFunction, type Socket } from 'node:net';
import type { SecureContext, TLSSocket } from 'node:tls';
import { BoundedCache } from '../../bounded-cache.ts';
import { limits } from '../../limits.ts';
import type { Endpoint } from './connect-to.ts';

/** The certificate authorities, as `NetworkOptions` gives them. */
export interface Trust {
  readonly ca?: string | readonly string[];
  readonly extraCa?: string;
}

export interface TlsOptions extends Trust {
  /** What the certificate must name. */
  readonly hostname: string;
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

/** Parsing all of Node's authorities takes far longer than a small crawl, so it is done once for each `Trust`. */
const contexts = new BoundedCache<SecureContext>(limits.tlsContexts);

async function contextFor({ ca, extraCa }: Trust): Promise<SecureContext | undefined> {
  if (ca === undefined && !extraCa) return undefined;
  const { createSecureContext, rootCertificates } = await import('node:tls');
  const key = JSON.stringify([ca, extraCa]);
  const context = contexts.get(key) ?? createSecureContext({ ca: [ca ?? rootCertificates, extraCa || []].flat() });
  contexts.set(key, context);
  return context;
}

export async function startTls(
  socket: Socket,
  { hostname, protocols, ...trust }: TlsOptions,
  signal: AbortSignal,
): Promise<TLSSocket> {
  const { connect } = await import('node:tls');
  const secureContext = await settingUp(socket, contextFor(trust));
  const servername = isIP(hostname) ? undefined : hostname;
  const secure = connect({ socket, host: hostname, servername, secureContext, ALPNProtocols: protocols });
  await settingUp(secure, once(secure, 'secureConnect', { signal }));
  return secure;
}
