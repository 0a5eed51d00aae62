// Twelve hosts of random words, each of whose pages links to nine of its own and one of the next host's.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export const HOSTS = 12;
const [LINKS, WORDS] = [10, 1000];

const wordOf = (seed) => createHash('sha1').update(seed).digest('base64url').slice(0, 6);
const VOCABULARY = Array.from({ length: 4096 }, (_, n) => wordOf(`${n}`));

function page(host, n, pages) {
  const noise = createHash('shake128', { outputLength: 2 * WORDS })
    .update(`${host} ${n}`)
    .digest();
  const words = Array.from({ length: WORDS }, (_, at) => VOCABULARY[noise.readUInt16LE(2 * at) % VOCABULARY.length]);
  const links = Array.from({ length: LINKS - 1 }, (_, step) => `/${(n * (LINKS - 1) + step + 1) % pages}`);
  links.push(`http://site${(host + 1) % HOSTS}.test/${n}`);
  return `<title>Page ${n}</title><p>${words.join(' ')}</p>${links.map((href) => `<a href="${href}">To ${href}</a>`).join('')}`;
}

/** Gives the `args` that crawl them, and `stop`. `onRequest` is given the path of each request as it is answered. */
export async function serveHosts({ pagesEach, latencyMs = 0, onRequest = () => {} }) {
  const server = http.createServer(async (request, response) => {
    if (latencyMs > 0) await sleep(latencyMs);
    onRequest(request.url);
    if (request.url === '/robots.txt') return response.writeHead(404).end();
    const body = page(Number(/\d+/.exec(request.headers.host)), Number(request.url.slice(1)), pagesEach);
    return response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const seeds = Array.from({ length: HOSTS }, (_, host) => `http://site${host}.test/0`);
  return { args: [...seeds, '--connect-to', `::127.0.0.1:${server.address().port}`], stop: () => server.close() };
}
