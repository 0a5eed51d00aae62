// Proxies that lead every name to servers on loopback.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { listen } from './web.ts';

export interface ProxyOptions {
  /** The loopback port that stands for each port that is asked for. The proxy cannot reach any other. */
  readonly ports: Readonly<Record<number, number>>;
  /** `user:password`, if it wants one. */
  readonly login?: string;
  readonly tls?: https.ServerOptions;
}

export interface TestProxy {
  readonly port: number;
  /** Each `host:port` that it has been asked for. */
  readonly targets: Set<string>;
}

/** Sets these proxy variables and no others until the test ends, for the commands that it starts too. */
export function setProxyVariables(variables: Readonly<Record<string, string>>): void {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function join(client: Duplex, port: number): void {
  const server = net.connect(port, '127.0.0.1').on('error', () => client.destroy());
  client.on('error', () => server.destroy());
  client.pipe(server).pipe(client);
}

export async function serveHttpProxy({ ports, login, tls }: ProxyOptions): Promise<TestProxy> {
  const targets = new Set<string>();
  const admits = ({ headers }: http.IncomingMessage): boolean =>
    !login || headers['proxy-authorization'] === `Basic ${Buffer.from(login).toString('base64')}`;
  const server: http.Server = tls ? https.createServer(tls) : http.createServer();
  server.on('request', (request, response) => {
    if (!admits(request)) return void response.writeHead(407).end();
    const { hostname, port, pathname, search } = new URL(request.url as string);
    targets.add(`${hostname}:${port || 80}`);
    const { 'proxy-authorization': _, ...headers } = request.headers;
    const options = { host: '127.0.0.1', port: ports[Number(port || 80)], path: pathname + search, headers };
    if (!options.port) return void response.writeHead(502).end();
    request.pipe(
      http.request({ ...options, method: request.method, agent: false }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode as number, answer.rawHeaders)),
      ),
    );
  });
  server.on('connect', (request, client) => {
    const port = ports[Number(request.url?.split(':').at(-1))];
    const status = admits(request) ? (port ? 200 : 502) : 407;
    client.on('error', () => {}).write(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`);
    if (status !== 200) return void client.end();
    targets.add(request.url as string);
    join(client, port as number);
  });
  return { port: await listen(server), targets };
}

/** Speaks SOCKS 4, 4a and 5. */
export async function serveSocksProxy({ ports, login }: ProxyOptions): Promise<TestProxy> {
  const targets = new Set<string>();
  const serve = async (client: net.Socket): Promise<void> => {
    const next = async (reply?: number[]): Promise<Buffer> => {
      if (reply) client.write(Buffer.from(reply));
      return (await once(client, 'data'))[0];
    };
    const lead = (host: string, port: number, granted: number[], failed: number[]): void => {
      targets.add(`${host}:${port}`);
      if (!ports[port]) return void client.end(Buffer.from(failed));
      client.write(Buffer.from(granted));
      join(client, ports[port]);
    };
    const hello = await next();
    if (hello[0] === 4) {
      const [, name] = hello.toString('latin1', 8).split('\0');
      const reply = (code: number): number[] => [0, code, 0, 0, 0, 0, 0, 0];
      return lead(name || hello.subarray(4, 8).join('.'), hello.readUInt16BE(2), reply(0x5a), reply(0x5b));
    }
    if (login) {
      if (!hello.subarray(2).includes(2)) return void client.end(Buffer.from([5, 0xff]));
      const given = await next([5, 2]);
      const userEnd = 2 + (given[1] as number);
      if (`${given.subarray(2, userEnd)}:${given.subarray(userEnd + 1)}` !== login)
        return void client.end(Buffer.from([1, 1]));
    }
    const asked = await next(login ? [1, 0] : [5, 0]);
    const host = asked[3] === 3 ? asked.subarray(5, -2).toString() : asked.subarray(4, -2).join('.');
    const reply = (code: number): number[] => [5, code, 0, 1, 0, 0, 0, 0, 0, 0];
    lead(host, asked.readUInt16BE(asked.length - 2), reply(0), reply(4));
  };
  const server = net.createServer((client) => serve(client.on('error', () => {})).catch(() => client.destroy()));
  return { port: await listen(server), targets };
}
