import { isIPv4, type Socket } from 'node:net';
import { SocksClient } from 'socks';
import { Fault } from '../faults.ts';
import type { Endpoint } from './connect-to.ts';
import { unlessAborted } from './deadline.ts';
import { type ProxyServer, refusal, wrongKind } from './proxies.ts';

/** The replies by which a proxy says that it tried the site, as the library words them. */
const SITE_FAILED = /rejected connection - \(?(Failure|Failed|\w+Unreachable|ConnectionRefused|TTLExpired)\b/;

/** Asks a SOCKS proxy to join the socket to an endpoint. `addresses` are what its name resolves to here, if anything. */
export async function socksTunnel(
  socket: Socket,
  proxy: ProxyServer,
  to: Endpoint,
  addresses: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const { scheme, hostname, port, username, password } = proxy;
  const address = addresses.find((each) => isIPv4(each));
  const host = (scheme === 'socks4' || scheme === 'socks5' ? address : undefined) ?? to.hostname;
  const type = scheme.startsWith('socks4') ? 4 : 5;
  const joined = SocksClient.createConnection({
    existing_socket: socket,
    command: 'connect',
    proxy: { host: hostname, port, type, userId: username, password },
    destination: { host, port: to.port },
  });
  // The library's error holds the password, so only its message is passed on.
  await unlessAborted(joined, signal).catch(({ message }: Error) => {
    // SOCKS 5 greets before it tries the site, so a silence until then is the proxy's own.
    if (type === 5 && socket.bytesRead === 0) throw wrongKind(proxy);
    signal.throwIfAborted();
    const failure = SITE_FAILED.exec(message)?.[1];
    if (failure) throw new Fault('connection', `${proxy.name} could not reach ${to.hostname}:${to.port} (${failure}).`);
    throw refusal(proxy, /authentication/i.test(message) ? 'login' : { said: message });
  });
}
