// Runs the `console` blocks of a guide in one shell, and compares what they print with the page.
//
// A line that starts with `$ ` is a command, and the lines under it are its output. A command must exit 0 unless the
// next one is `echo $?`. Between blocks, `<!-- date: 2025-06-01 -->` sets the clock of the commands and of the site, and
// `<!-- step: NAME -->` calls that step of the test. With UPDATE_GUIDES=1, output that differs is written to the page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { certificateFor } from '../../packages/crawler/src/testing/certificates.ts';
import { setProxyVariables } from '../../packages/crawler/src/testing/proxies.ts';
import { scratch, serveWeb } from '../../packages/crawler/src/testing/web.ts';
import { type Pages, reply } from './site.ts';

const inProject = (file: string): string => fileURLToPath(new URL(`../../${file}`, import.meta.url));

/** The working directory, as the guides show it. */
const SHOWN_DIRECTORY = '/home/ada';
const DASHBOARD_PORT = 4180;
const PART = /^<!-- (date|step): (.+) -->$|^```console\n([\s\S]*?)^```$/gm;
const END_OF_COMMAND = /\0(\d+)\n/;
/** What a command logs every ten seconds, and so only on a busy machine. */
const PROGRESS = /^(?:Starting|[\d,]+ (?:pages?|cells?|captures?)[,;] .*)\n/gm;

/** Leaves out what differs from run to run: times of day, durations, sizes, process ids and the width of columns. */
export function comparable(output: string): string {
  return output
    .replace(/\d\d:\d\d:\d\d(?:\.\d+)?/g, 'TIME')
    .replace(/\b(20\d{6})\d{6,9}/g, '$1TIME')
    .replace(/[\d.,]*\d (?:s|B|kB|MB|bytes|cells|tables|sorted files)\b/g, 'AMOUNT')
    .replace(/\b(byte|process) \d+/g, '$1 NUMBER')
    .replace(/\d{6}\.cells/g, 'FILE.cells')
    .replace(/[ \t\r]+/g, ' ')
    .replace(/^ | $/gm, '');
}

/** The first of `count` ports in a row that are free. */
export async function freePorts(count = 1): Promise<number> {
  // They lie below the range from which the system gives out ports to other tests.
  for (let first = 10_000 + (process.pid % 2000) * 10; ; first += count) {
    const servers = Array.from({ length: count }, (_, n) => net.createServer().listen(first + n, '127.0.0.1'));
    const results = await Promise.allSettled(servers.map((server) => once(server, 'listening')));
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
    if (results.every(({ status }) => status === 'fulfilled')) return first;
  }
}

export interface GuideOptions {
  /** What the site serves. A step may change it. */
  readonly pages?: Pages;
  readonly steps?: Readonly<Record<string, (user: User) => unknown>>;
  /** The port that stands for each one in the guide. */
  readonly ports?: Readonly<Record<number, number>>;
  readonly cwd?: string;
}

export interface User {
  readonly cwd: string;
  /** Runs a command that the guide does not show. */
  run(command: string): Promise<string>;
  /** Puts the commands' clock this far ahead of the site's. */
  setClockError(ms: number): void;
}

/** A shell whose `webtable` is the built command, and whose crawls all reach the test's own server. */
async function openShell({ pages = {}, ports = {}, cwd = scratch() }: GuideOptions) {
  const tools = scratch();
  const tool = (name: string, contents: string): string => {
    fs.writeFileSync(path.join(tools, name), contents, { mode: 0o755 });
    return path.join(tools, name);
  };
  const clock = { offsetMs: 0, errorMs: 0 };
  const setClock = (change: Partial<typeof clock>): string => {
    const { offsetMs, errorMs } = Object.assign(clock, change);
    return tool('clock.cjs', `const { now } = Date; Date.now = () => now() + ${offsetMs + errorMs};`);
  };

  const tls = await certificateFor('example.org', '*.example.org', 'example.net');
  const web = await serveWeb({ '*': (request) => reply(pages, request, Date.now() + clock.offsetMs) }, tls);
  const realPorts = { [DASHBOARD_PORT]: await freePorts(), ...ports };
  tool(
    'webtable',
    `#!/bin/sh
    case "$1 $2" in
      crawl*) set -- "$@" --connect-to ::127.0.0.1:${web.port} ;;
      serve*) set -- "$@" --port ${realPorts[DASHBOARD_PORT]} ;;
      "cluster start") set -- "$@" --port ${realPorts[27100]} ;;
    esac
    exec "${process.execPath}" --require "${setClock({})}" "${inProject('apps/cli/dist/webtable.js')}" "$@"`,
  );
  setProxyVariables({});
  const env = {
    ...process.env,
    PATH: `${tools}${path.delimiter}${process.env.PATH}`,
    NODE_EXTRA_CA_CERTS: tool('ca.pem', tls.cert),
    WEBTABLE_DB: undefined,
    WEBTABLE_TOKEN: undefined,
  };
  const shell = spawn('bash', { cwd, env, detached: true });
  onTestFinished(() => void process.kill(-shell.pid, 'SIGKILL'));
  let printed = '';
  shell.stdout.setEncoding('utf8').on('data', (chunk) => {
    printed += chunk;
  });
  shell.stdin.write('exec 2>&1; status=0\n');

  const shownPorts = Object.fromEntries(Object.entries(realPorts).map(([shown, real]) => [real, shown]));
  const swapPorts = (text: string, by: object): string =>
    text.replace(/(?<=(?:127\.0\.0\.1|localhost):|port )\d+/g, (port) => by[port] ?? port);

  /** A command that ends in `&` is waited for until it has printed `lines` lines. */
  async function run(command: string, lines = 0) {
    shell.stdin.write(`(exit $status); { ${swapPorts(command, realPorts)}\n} </dev/null\n`);
    shell.stdin.write('status=$?; printf "\\0%s\\n" $status\n');
    const output = (): string => printed.replace(END_OF_COMMAND, '').replace(PROGRESS, '');
    while (!END_OF_COMMAND.test(printed) || (command.endsWith('&') && output().split('\n').length <= lines))
      await once(shell.stdout, 'data');
    const status = Number(END_OF_COMMAND.exec(printed)[1]);
    const shown = swapPorts(output(), shownPorts)
      .replaceAll(fs.realpathSync(cwd), SHOWN_DIRECTORY)
      .replace(/ ?connect-to=\S+/g, '')
      .replace(/[ \r]+$/gm, '')
      .replace(/(?<=[^\n])$/, '\n');
    printed = '';
    return { status, output: shown };
  }

  const user: User = {
    cwd,
    async run(command) {
      const { status, output } = await run(command);
      expect(status, output).toBe(0);
      return output;
    },
    setClockError: (errorMs) => setClock({ errorMs }),
  };
  return { user, run, setDate: (date: string) => setClock({ offsetMs: Date.parse(`${date}T09:00Z`) - Date.now() }) };
}

/** The page as it should be: each command's output is left as it is if it matches, and otherwise replaced. */
export async function transcribe(markdown: string, options: GuideOptions = {}): Promise<string> {
  const { user, run, setDate } = await openShell(options);
  let page = '';
  let copied = 0;
  for (const { 0: whole, 1: directive, 2: argument, 3: block, index } of markdown.matchAll(PART)) {
    if (directive === 'date') setDate(argument);
    if (directive === 'step') await options.steps[argument](user);
    if (directive) continue;
    page += `${markdown.slice(copied, index)}\`\`\`console\n`;
    const entries = block.split(/^\$ /m).slice(1);
    for (const [n, entry] of entries.entries()) {
      const [command, ...lines] = entry.split('\n');
      const claimed = lines.join('\n');
      const { status, output } = await run(command, lines.length - 1);
      if (!entries[n + 1]?.startsWith('echo $?')) expect(status, `${command}\n${output}`).toBe(0);
      page += `$ ${command}\n${comparable(output) === comparable(claimed) ? claimed : output}`;
    }
    page += '```';
    copied = index + whole.length;
  }
  return page + markdown.slice(copied);
}

export async function followGuide(name: string, options?: GuideOptions): Promise<void> {
  const file = inProject(`docs/guides/${name}.md`);
  const markdown = fs.readFileSync(file, 'utf8');
  expect(markdown).toContain('```console\n$ ');
  const actual = await transcribe(markdown, options);
  if (process.env.UPDATE_GUIDES) fs.writeFileSync(file, actual);
  else expect(actual).toBe(markdown);
}
