import { essence, hasSource } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { invalid } from '@webtable/content/input';
import { formatTime, type PageInfo, type Version } from '@webtable/history';
import { visibleLines } from '@webtable/history/queries';
import type { Command } from 'commander';
import { addCommand, atOption, type CommonOptions } from '../command.ts';
import { reading } from '../database.ts';
import { emit, print, tell, write } from '../terminal/output.ts';
import { printText } from '../terminal/text.ts';

interface AtOptions extends CommonOptions {
  readonly at?: number;
}

function describe({ time, status, type, size, digest, location, title, change }: Version): object {
  return { time: formatTime(time), status, type, title: title ?? '', size, digest, location, change };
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
      const { time, status, size, digest, change = '', location } = version;
      const line = [
        formatTime(time),
        status,
        `${size} B`.padStart(10),
        digest.slice(7, 19),
        change,
        location ? `→ ${location}` : '',
      ];
      await emit(json, describe(version), line.join('  ').trimEnd());
    }
  });
}

function cat(typed: string, { db, json, at, text }: AtOptions & { text?: boolean }): Promise<void> {
  return reading(db, async ({ pages }) => {
    const url = await pages.resolve(typed);
    const version = await pages.requireVersion(url, at);
    const { status, location, kind, type, time } = version;
    if (!isSuccess(status))
      tell(`Since ${formatTime(time)}, ${url} ${location ? `redirects to ${location}` : `answers ${status}`}.`);
    if (text) {
      const lines = await visibleLines(pages, url, version);
      if (json) return print(JSON.stringify({ url, ...describe(version), text: lines.join('\n') }));
      for (const line of lines) await print(line);
      return;
    }
    const body = await pages.body(url, version);
    if (json) return print(JSON.stringify({ url, ...describe(version), base64: body.toString('base64') }));
    if (!process.stdout.isTTY) return write(body);
    if (hasSource(kind, type)) return printText(body, type);
    throw invalid(
      `${url} is ${essence(type) || 'binary'}, which a terminal cannot show; send it to a file with "> FILE".`,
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
    "print a page's exact bytes, or its visible text",
    'cat example.org/terms --at 30d --text',
  )
    .addOption(atOption())
    .option('--text', 'print the visible text')
    .action(cat);
  addCommand(program, 'log <url>', "list a page's versions, newest first", 'log example.org/terms').action(log);
}
