import fs from 'node:fs';
import path from 'node:path';
import { test as anyTest, onTestFinished } from 'vitest';
import { Browser, type Drawing, type DrawOptions, findBrowser } from '../fetch/browser/index.ts';
import { Credentials, type Login } from '../fetch/credentials.ts';
import type { Answer } from '../fetch/fetcher.ts';
import { Connections } from '../fetch/http/connections.ts';
import { HttpFetcher } from '../fetch/http/http-fetcher.ts';
import { HOME, scratch, serveWeb, type Web } from './web.ts';

function installedBrowser(): string {
  try {
    return findBrowser();
  } catch (error) {
    process.stderr.write(`Tests of drawing are skipped. ${(error as Error).message}\n`);
    return '';
  }
}

export const executable: string = installedBrowser();
/** A test that needs a browser. */
export const test = anyTest.skipIf(!executable);

/** A page whose script can write to `app`, and say more with `say`. */
export const scripted = (script: string, html = ''): string =>
  `<!doctype html><div id="app"></div>${html}<script>const say = (text) => app.append('[' + text + ']'); ${script}</script>`;

export const codesOf = ({ problems }: Drawing): string[] => problems.map(({ code }) => code);

/** A program that starts the browser after running these lines of shell, which may alter its arguments. */
export function wrappedBrowser(lines: string): string {
  const file = path.join(scratch(), 'browser');
  fs.writeFileSync(file, `#!/bin/sh\n${lines}\nexec '${executable}' "$@"\n`, { mode: 0o755 });
  return file;
}

/** The ids of the live processes whose command line has this text. */
export function processesWith(text: string): number[] {
  return fs
    .readdirSync('/proc')
    .map(Number)
    .filter((id) => {
      try {
        return fs.readFileSync(`/proc/${id}/cmdline`, 'latin1').includes(text);
      } catch {
        return false;
      }
    });
}

export interface DrawnWeb extends Web {
  readonly browser: Browser;
  /** Fetches a page and draws it, with its requests answered by the crawler's own fetcher. */
  draw(url?: string, options?: Partial<DrawOptions>): Promise<Drawing>;
}

/** A web of the hosts `site.test`, `other.test` and `localhost`, and a browser that closes when the test ends. */
export async function drawnWeb(
  routes: Web['routes'],
  options: { executable?: string; login?: Login } = {},
): Promise<DrawnWeb> {
  const web = await serveWeb(routes);
  const settings = {
    connectTo: ['site.test', 'other.test', 'localhost'].map((host) => `${host}:80:127.0.0.1:${web.port}`),
  };
  const connections = new Connections([HOME], { env: {}, resolve: async () => ['127.0.0.1'] });
  const credentials = new Credentials([new URL(HOME)], options.login ?? {});
  const fetcher = new HttpFetcher(connections, credentials, new AbortController().signal);
  const browser = await Browser.open({ executable: options.executable ?? executable });
  onTestFinished(async () => {
    await browser.close();
    connections.close();
  });
  return Object.assign(web, {
    browser,
    async draw(address = '/', more: Partial<DrawOptions> = {}) {
      const url = new URL(address, HOME).href;
      const document = (await fetcher.fetch({ url: url.split('#', 1)[0] as string, settings })).result as Answer;
      const answer: DrawOptions['answer'] = async (request) => {
        const { result, release } = await fetcher.fetch({ url: request.url, settings, scripted: request });
        release();
        return result;
      };
      return browser.draw({ url, document, answer, ...more });
    },
  });
}
