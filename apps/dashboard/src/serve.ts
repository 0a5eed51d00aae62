import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { invalid, quote } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { runDeliveries, runSchedules, type Service } from '@webtable/service';
import { createApp } from './app.ts';
import { limits } from './limits.ts';
import { isLoopback } from './shell/safety.ts';
import { Source } from './shell/source.ts';

export interface ServeOptions {
  /** The database's directory. It need not exist yet, and is locked only while the dashboard crawls or saves. */
  readonly db: string;
  /** 0 picks a free one. */
  readonly port: number;
  readonly host: string;
  /** Needed to listen beyond loopback. */
  readonly token?: string;
  /** Lets those who have it look, and change nothing. If it is the only token, nobody changes anything here. */
  readonly readToken?: string;
  /** False leaves the sites' schedules to another process. */
  readonly schedules?: boolean;
  /** Set for a database of made-up sites that will be thrown away, to which no site may be added. */
  readonly demo?: boolean;
}

export interface Serving {
  readonly url: string;
  /** What the dashboard writes with. It shows the crawls that are run through it. */
  readonly service: Service;
  close(): Promise<void>;
}

function listenFailure(cause: NodeJS.ErrnoException, host: string, port: number): WebtableError {
  const reasons: Record<string, string> = {
    EADDRINUSE: `Port ${port} is already in use on ${host}; choose another with --port.`,
    EACCES: `This user may not listen on port ${port}; choose another with --port.`,
    EADDRNOTAVAIL: `${host} is not an address of this machine.`,
  };
  const message =
    cause.syscall === 'getaddrinfo'
      ? `The host name ${quote(host)} could not be resolved.`
      : (reasons[cause.code ?? ''] ?? `Could not listen on ${host}, port ${port}: ${cause.message}.`);
  return new WebtableError('IO_FAILED', message, { cause });
}

/** Resolves once the dashboard listens. Whatever stops it from doing so is a `WebtableError`. */
export async function serve({
  db,
  port,
  host,
  token,
  readToken,
  schedules = true,
  demo,
}: ServeOptions): Promise<Serving> {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  const name =
    /^[\w.:-]+$/.test(address) && URL.parse(`http://${isIPv6(address) ? `[${address}]` : address}:1`)?.hostname;
  if (!name) throw invalid(`${quote(host)} is not a host name or an address.`);
  if (!Number.isInteger(port) || port < 0 || port > 65_535) throw invalid(`${port} is not a port from 0 to 65535.`);
  if (token === '') throw invalid('The token is empty.');
  if (readToken === '') throw invalid('The read token is empty.');
  if (readToken !== undefined && readToken === token)
    throw invalid('The read token is the same as the token, so readers could change things. Give it another value.');
  if (token === undefined && readToken === undefined && !isLoopback(name))
    throw invalid(`Other machines could reach ${host}, so listening there needs a token; give one with --token.`);

  const source = new Source(db, { demo });
  const server = createServer(
    { maxHeaderSize: limits.headerBytes },
    getRequestListener(createApp({ source, token, readToken, db }).fetch, { overrideGlobalObjects: false }),
  );
  try {
    await source.history();
    await once(server.listen(port, address), 'listening');
  } catch (error) {
    await source.close();
    throw error instanceof WebtableError ? error : listenFailure(error as NodeJS.ErrnoException, host, port);
  }
  const { runner } = source;
  if (schedules) runner.schedules = runSchedules(runner.service, () => source.history());
  const reachable = name === '0.0.0.0' || name === '[::]' ? 'localhost' : name;
  const url = `http://${reachable}:${(server.address() as AddressInfo).port}/`;
  runner.service.dashboard = url;
  runner.deliveries = runDeliveries(runner.service, () => source.history());
  return {
    url,
    service: runner.service,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      await source.close();
    },
  };
}
