import { essence, hasSource, kindOf } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { invalid, notFound, parseAddress } from '@webtable/content/input';
import { routeOf } from '@webtable/engine/web';
import { formatTime, type PageInfo, type Pages, type Version } from '@webtable/history';
import { visibleLines } from '@webtable/history/queries';
import { type Command, Option } from 'commander';
import { addCommand, atOption, type CommonOptions } from '../command.ts';
import { reading } from '../database.ts';
import { emit, print, tell, write } from '../terminal/output.ts';
import { printText } from '../terminal/text.ts';

interface AtOptions extends CommonOptions {
  readonly at?: number;
}

function describe({ time, status, type, size, digest, location, title, change, drawn, loaded }: Version): object {
  return { time: formatTime(time), status, type, title: title ?? '', size, digest, location, change, drawn, loaded };
}

export function pageLine({ url, status, versions, time, title = '', location }: PageInfo): string {
  const line = [formatTime(time), status, `${versions}v`.padStart(4), url, location ? `→ ${location}` : title];
  return line.join('  ').trimEnd();
}

function ls(under: string | undefined, { db, json, at }: AtOptions): Promise<void> {
  return reading(db, async ({ pages }) => {
    let cursor: string | undefined;
    do {
      const page = await pages.list({ under, at, cursor });
      for (const each of page.items) {
        const { url, key, versions } = each;
        await emit(json, { url, key, ...describe(each), versions }, pageLine(each));
      }
      cursor = page.cursor;
    } while (cursor);
  });
}

function log(typed: string, { db, json }: CommonOptions): Promise<void> {
  return reading(db, async ({ pages }) => {
    const url = await pages.resolve(typed);
    await pages.requireVersion(url);
    for await (const version of pages.versions(url)) {
      const { time, status, size, digest, change = '', location, drawn } = version;
      const line = [
        formatTime(time),
        status,
        `${size} B`.padStart(10),
        digest.slice(7, 19),
        drawn ? `${change.padEnd(7)}  drawn` : change,
        location ? `→ ${location}` : '',
      ];
      await emit(json, describe(version), line.join('  ').trimEnd());
    }
  });
}

interface CatOptions extends AtOptions {
  readonly text?: boolean;
  readonly rendered?: boolean;
  readonly screenshot?: boolean;
}

/** Bytes to print, with their type, and whether a terminal can show them. */
interface Printed {
  readonly bytes: Buffer;
  readonly type: string;
  readonly isText: boolean;
}

async function screenshotOf(pages: Pages, url: string, version: Version): Promise<Buffer> {
  const screenshot = await pages.screenshot(url, version);
  if (screenshot) return pages.png(url, screenshot);
  const [newest] = await pages.screenshots(url);
  const wayOut = newest
    ? `Its newest is there with --at ${formatTime(newest.time)}.`
    : 'A crawl with --render-all --screenshots takes one.';
  throw notFound(`The version of ${url} from ${formatTime(version.time)} has no screenshot. ${wayOut}`);
}

async function bytesOf(pages: Pages, url: string, version: Version, options: CatOptions): Promise<Printed> {
  if (options.screenshot) return { bytes: await screenshotOf(pages, url, version), type: 'image/png', isText: false };
  if (options.rendered)
    return { bytes: await pages.drawn(url, version), type: 'text/html; charset=utf-8', isText: true };
  const { type } = version;
  const bytes = await pages.body(url, version);
  return { bytes, type, isText: hasSource(version.loaded ? kindOf(type, bytes) : version.kind, type) };
}

/** Says so where what is printed may not be what was asked for. */
async function explain(pages: Pages, typed: string, url: string, version: Version, options: CatOptions): Promise<void> {
  const { status, location, time, drawn, loaded } = version;
  if (!isSuccess(status))
    tell(`Since ${formatTime(time)}, ${url} ${location ? `redirects to ${location}` : `answers ${status}`}.`);
  if (drawn && !routeOf(url) && routeOf(parseAddress(typed).url))
    tell(`That route is not stored, so this is ${url} without it.`);
  if (loaded && options.text)
    tell(`${url} was only loaded by a page, so its text is not read. Leave out --text for its bytes.`);
  if (!drawn || !(options.text || options.rendered || options.screenshot)) return;
  const [visit] = await pages.visits(url, { at: options.at, limit: 1 }).toArray();
  if (visit?.drawError)
    tell(`The page could not be drawn at ${formatTime(visit.time)}, so this is from earlier. ${visit.drawError}`);
  else if (visit?.state && !visit.drew)
    tell(`The page was not drawn at ${formatTime(visit.time)}, so this is from earlier.`);
}

function cat(typed: string, options: CatOptions): Promise<void> {
  const { db, json, at, text } = options;
  return reading(db, async ({ pages }) => {
    const url = await pages.resolve(typed);
    const version = await pages.requireVersion(url, at);
    await explain(pages, typed, url, version, options);
    if (text) {
      const lines = await visibleLines(pages, url, version);
      if (json) return print(JSON.stringify({ url, ...describe(version), text: lines.join('\n') }));
      for (const line of lines) await print(line);
      return;
    }
    const { bytes, type, isText } = await bytesOf(pages, url, version, options);
    if (json) return print(JSON.stringify({ url, ...describe(version), base64: bytes.toString('base64') }));
    if (!process.stdout.isTTY) return write(bytes);
    if (isText) return printText(bytes, type);
    const what = options.screenshot ? 'A screenshot' : url;
    throw invalid(
      `${what} is ${essence(type) || 'binary'}, which a terminal cannot show; send it to a file with "> FILE".`,
    );
  });
}

export function addPageCommands(program: Command): void {
  addCommand(
    program,
    'ls [url]',
    'list the fetched URLs in row order, under a URL or a domain',
    'ls example.org',
    'ls https://example.org/docs/ --at 2024-06-30',
  )
    .addOption(atOption())
    .action(ls);
  addCommand(
    program,
    'cat <url>',
    "print a page's exact bytes, its visible text, or what a browser drew",
    'cat example.org/terms --at 30d --text',
    'cat example.org/app --screenshot > app.png',
  )
    .addOption(atOption())
    .option('--text', 'print the visible text')
    .addOption(new Option('--rendered', 'print the HTML that a browser drew').conflicts('text'))
    .addOption(new Option('--screenshot', 'write the screenshot, as a PNG').conflicts(['text', 'rendered']))
    .action(cat);
  addCommand(program, 'log <url>', "list a page's versions, newest first", 'log example.org/terms').action(log);
}
