import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo, Server, Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { onTestFinished } from 'vitest';
import { type CrawlOptions, crawl } from '../crawl.ts';
import type { CrawlEvent, Summary } from '../events.ts';
import type { Settings } from '../sites/settings.ts';

export const HOME = 'http://site.test/';

export interface Reply {
  status?: number;
  headers?: http.OutgoingHttpHeaders;
  body?: string | Buffer;
}

/** A string is HTML. A function that gives nothing answers by itself. */
export type Route = string | Reply | ((request: http.IncomingMessage, response: http.ServerResponse) => unknown);

export interface Web {
  /** By whole URL, by path on `HOME`, or `*` for any but robots.txt. They may be changed between crawls. */
  readonly routes: Record<string, Route>;
  readonly port: number;
  readonly requests: { url: string; headers: http.IncomingHttpHeaders; timeMs: number }[];
  /** The most requests that were open at once. */
  peak: number;
  hits(url: string): Web['requests'];
}

export const links = (...hrefs: string[]): string => hrefs.map((href) => `<a href="${href}">${href}</a>`).join('\n');
export const redirect = (location: string, status = 302): Reply => ({ status, headers: { location } });
export const typed = (type: string, body: string | Buffer, headers = {}): Reply => ({
  headers: { 'content-type': type, ...headers },
  body,
});
export const short = (url: string): string => url.replace(HOME, '/');

/** Twenty words that no other number gives. */
export const prose = (n: number): string =>
  Array.from({ length: 20 }, (_, index) =>
    ((n + 1) * 7919 + index * 104_729_003).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit))),
  ).join(' ');

/** Listens on a loopback port until the test ends. */
export async function listen(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  await once(server.on('connection', (socket) => sockets.push(socket)).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** Serves any number of hosts from one loopback port, until the test ends. */
export async function serveWeb(routes: Web['routes'], tls?: https.ServerOptions): Promise<Web> {
  const requests: Web['requests'] = [];
  let unanswered = 0;
  const answer = async (request: http.IncomingMessage, response: http.ServerResponse): Promise<void> => {
    const url = new URL(request.url as string, `${tls ? 'https' : 'http'}://${request.headers.host}`).href;
    requests.push({ url: short(url), headers: request.headers, timeMs: performance.now() });
    web.peak = Math.max(web.peak, ++unanswered);
    response.on('close', () => unanswered--).on('error', () => {});
    const route = routes[short(url)] ?? (url.endsWith('/robots.txt') ? undefined : routes['*']) ?? { status: 404 };
    const reply = (typeof route === 'function' ? await route(request, response) : route) as string | Reply | undefined;
    if (reply === undefined) return;
    const { status = 200, headers, body } = typeof reply === 'string' ? ({ body: reply } as Reply) : reply;
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  };
  const server = tls ? https.createServer(tls, answer) : http.createServer(answer);
  const web: Web = {
    routes,
    requests,
    port: await listen(server),
    peak: 0,
    hits: (url) => requests.filter((request) => request.url === url),
  };
  return web;
}

/** A directory that goes when the test ends. */
export function scratch(): string {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-test-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export interface World extends Web {
  readonly history: History;
  /** Those of the latest crawl. */
  readonly events: CrawlEvent[];
  readonly connectTo: string[];
  /** Crawls from `HOME` unless the options name seeds, with every request sent to the server. */
  crawl(settings?: Settings, options?: CrawlOptions): Promise<Summary>;
  /** The URLs whose newest version is a 200, sorted. */
  stored(): Promise<string[]>;
  /** Moves the database's clock on. */
  wait(ms: number): void;
}

/** A web and an empty history to crawl it into. */
export async function world(routes: Web['routes'], tls?: https.ServerOptions): Promise<World> {
  const web = await serveWeb(routes, tls);
  let aheadMs = 0;
  const db = await open(scratch(), { clock: () => (Date.now() + aheadMs) * 1000 });
  onTestFinished(() => db.close());
  const history = await History.open(db);
  const events: CrawlEvent[] = [];
  const connectTo = [`::127.0.0.1:${web.port}`];
  return Object.assign(web, {
    history,
    events,
    connectTo,
    crawl(settings: Settings = {}, options: CrawlOptions = {}) {
      events.length = 0;
      return crawl(history, {
        seeds: [HOME],
        settings: { connectTo, index: false, ...settings },
        onEvent: (event) => events.push(event),
        ...options,
      });
    },
    stored: async () =>
      (await history.pages.list({ limit: 100_000 })).items
        .filter(({ status }) => status === 200)
        .map(({ url }) => short(url))
        .sort(),
    wait(ms: number) {
      aheadMs += ms;
    },
  });
}
