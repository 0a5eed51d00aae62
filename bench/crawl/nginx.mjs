import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch } from '../frame/measure.mjs';
import { findProgram } from '../frame/peers.mjs';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * Serves a folder on loopback with nginx, and gives `{ url, served, validate, stop }`.
 * `served()` gives the `{ status, path }` of each request since it was last called without `{ keep: true }`.
 * After `validate(false)` it never answers 304.
 */
export async function serveFolder(folder) {
  const [home, port] = [scratch(), await freePort()];
  const log = path.join(home, 'access.log');
  let server;

  async function stop() {
    if (server?.kill()) await once(server, 'exit');
  }

  async function validate(validates) {
    await stop();
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${home};`);
    const configuration = `daemon off; master_process off; pid nginx.pid; events {}
      http {
        ${temporary.join(' ')}
        types { text/html html; text/css css; text/javascript js; text/plain txt py; image/png png; image/svg+xml svg; }
        log_format short '$status $uri';
        access_log ${log} short;
        log_not_found off;
        sendfile on;
        ${validates ? '' : 'etag off; if_modified_since off;'}
        server { listen 127.0.0.1:${port}; root "${folder}"; }
      }`;
    fs.writeFileSync(path.join(home, 'nginx.conf'), configuration);
    server = spawn(findProgram('nginx'), ['-p', home, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
    for (;;) {
      if (server.exitCode !== null) throw new Error('nginx did not start.');
      const socket = net.connect(port, '127.0.0.1');
      if (await once(socket, 'connect').catch(() => false)) return void socket.destroy();
      await sleep(20);
    }
  }

  function served({ keep = false } = {}) {
    const lines = fs.readFileSync(log, 'utf8').split('\n').slice(0, -1);
    if (!keep) fs.truncateSync(log);
    return lines.map((line) => ({ status: Number(line.slice(0, 3)), path: line.slice(4) }));
  }

  process.once('exit', () => server?.kill());
  await validate(true);
  return { url: `http://127.0.0.1:${port}/`, served, validate, stop };
}
