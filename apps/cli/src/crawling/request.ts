import fs from 'node:fs';
import { decodeContent } from '@webtable/content/http';
import { invalid } from '@webtable/content/input';
import {
  checkBrowser,
  checkRequest,
  findBrowser,
  limits,
  parseCookies,
  parseSeeds,
  withRendering,
} from '@webtable/crawler';
import { exists, WebtableError } from '@webtable/engine';
import type { CrawlInput } from '@webtable/service';
import { rulesOf } from '../history/rules.ts';
import { type CrawlFlags, OFF } from './flags.ts';

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a directory',
  EACCES: 'this user may not read it',
  TOO_LARGE: `it is larger than the limit of ${limits.seedFileBytes / 2 ** 20} MiB`,
};

async function readInput<T>(file: string, parse: (bytes: Buffer, name: string) => T): Promise<T> {
  const name = file === '-' ? 'Standard input' : file;
  const bytes = await decodeContent(
    file === '-' ? process.stdin : fs.createReadStream(file),
    undefined,
    limits.seedFileBytes,
  ).catch((cause: NodeJS.ErrnoException) => {
    throw new WebtableError(
      'IO_FAILED',
      `${name} could not be read: ${FILE_FAULTS[cause.code ?? ''] ?? cause.message}.`,
      { cause },
    );
  });
  return parse(bytes, name);
}

function headersOf(lines: readonly string[] = []): Record<string, string> {
  const headers = new Map<string, string>();
  for (const line of lines) {
    const [, typed, value = ''] = /^\s*([^:\s]+)\s*:(.*)$/s.exec(line) ?? [];
    // What was typed is not repeated, since it may be a secret.
    if (!typed) throw invalid('Each --header must be a name, a colon and a value, as in "Accept-Language: de".');
    const name = typed.toLowerCase();
    headers.set(name, [headers.get(name), value.trim()].filter(Boolean).join(name === 'cookie' ? '; ' : ', '));
  }
  return Object.fromEntries(headers);
}

/** Reads the files that the flags name, and checks everything before a database is opened or created. */
export async function requestOf(urls: readonly string[], flags: CrawlFlags): Promise<CrawlInput> {
  const { scope, include, exclude, maxPages, maxDepth, perHost, concurrency, ignoreRobots, userAgent, connectTo } =
    flags;
  const unless = (on: boolean): false | undefined => (on ? undefined : false);
  const kept = <T>(value: T | typeof OFF): T | null => (value === OFF ? null : value);
  const misplaced = urls.find((url) => /\.(?:txt|csv|tsv)$/i.test(url) && fs.existsSync(url));
  if (misplaced) throw invalid(`${misplaced} is a file. To crawl the URLs in it, put --seeds before it.`);
  const listed: string[][] = [];
  for (const file of flags.seeds ?? []) listed.push(await readInput(file, parseSeeds));
  const request: CrawlInput = {
    seeds: [...urls, ...listed.flat()],
    settings: {
      ...{ scope, include, exclude, maxPages, maxDepth, perHost, concurrency, ignoreRobots, userAgent, connectTo },
      checkLinks: flags.checkLinks,
      delayMs: flags.delay,
      timeoutMs: flags.timeout,
      maxBodyBytes: flags.maxSize,
      assets: unless(flags.assets),
      index: unless(flags.index),
      trapLimits: unless(flags.trapLimits),
    },
    keepSettings: flags.keepSettings || flags.unset !== undefined,
    unset: flags.unset,
    schedule: { everyMs: kept(flags.every), adaptiveMs: kept(flags.adaptive), webhook: kept(flags.webhook) },
    rendering: {
      render: flags.renderAll ? 'all' : flags.render === false ? null : flags.render && 'needed',
      waitFor: kept(flags.waitFor),
      screenshots: flags.screenshots,
    },
    rules: rulesOf(flags),
    headers: headersOf(flags.header),
    cookies: flags.cookies === undefined ? undefined : await readInput(flags.cookies, parseCookies),
  };
  checkRequest(request);
  const rendering = withRendering({}, request.rendering);
  if (rendering.render) findBrowser();
  // The crawl starts its own, but by then a new database would have been made.
  if (rendering.render && !(await exists(flags.db))) await checkBrowser(rendering);
  return request;
}
