import { invalid, parseAgeMs } from '@webtable/content/input';
import { limits, parseRoute, SCOPES, type Scope, type SettingName, settingOfFlag } from '@webtable/crawler/settings';
import { type Command, Option } from 'commander';
import { parsed, repeated, wholeNumber } from '../command.ts';
import { addRuleFlags, type RuleFlags } from '../history/rules.ts';
import { addListenOptions, type ListenOptions } from '../serving/serve.ts';

/** What turns off a setting that would otherwise stay as it is stored. */
export const OFF = 'off';
type Off = typeof OFF;

export interface CrawlFlags extends ListenOptions, RuleFlags {
  readonly seeds?: string[];
  readonly keepSettings?: true;
  readonly unset?: SettingName[];
  readonly scope?: Scope;
  readonly include?: string[];
  readonly exclude?: string[];
  readonly maxPages?: number;
  readonly maxDepth?: number;
  readonly assets: boolean;
  readonly trapLimits: boolean;
  readonly delay?: number;
  readonly perHost?: number;
  readonly concurrency?: number;
  readonly timeout?: number;
  readonly maxSize?: number;
  readonly checkLinks?: true;
  readonly ignoreRobots?: true;
  readonly userAgent?: string;
  readonly header?: string[];
  readonly cookies?: string;
  readonly connectTo?: string[];
  readonly render?: boolean;
  readonly renderAll?: true;
  readonly waitFor?: string;
  readonly screenshots?: boolean;
  readonly index: boolean;
  readonly every?: number | Off;
  readonly adaptive?: number | Off;
  readonly webhook?: string;
  readonly serve?: true;
}

const UNIT_BYTES: Readonly<Record<string, number>> = { '': 1, k: 1e3, m: 1e6, ki: 2 ** 10, mi: 2 ** 20 };

function bytes(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([km]i?)?b?$/i.exec(text.trim()) ?? [];
  const size = Math.round(Number(amount) * (UNIT_BYTES[unit.toLowerCase()] as number));
  if (size >= 1 && size <= limits.bodyBytes) return size;
  throw invalid(`It must be a size such as 5000000 or 5MB, of at most ${limits.bodyBytes / 2 ** 20}MiB.`);
}

function secondsAsMs(text: string): number {
  const ms = /^\d*\.?\d+$/.test(text.trim()) ? Math.round(Number(text) * 1000) : 0;
  if (ms >= 1 && ms <= limits.timerMs) return ms;
  throw invalid(`It must be a number of seconds, above 0 and at most ${Math.floor(limits.timerMs / 1000)}.`);
}

function period(text: string): number | Off {
  const ms = text.trim().toLowerCase() === OFF ? OFF : parseAgeMs(text);
  if (ms === OFF || ms >= 1000) return ms;
  throw invalid('It must be at least 1s.');
}

const checked = (check: (text: string) => unknown) =>
  repeated((text) => {
    check(text);
    return text;
  });

export function addCrawlFlags(command: Command): Command {
  command
    .optionsGroup('For a URL that is stored already, whose settings the flags otherwise replace:')
    .option('--keep-settings', 'change only the settings that are given')
    .option(
      '--unset <flag>',
      'remove one stored setting, such as max-pages, and keep the others',
      repeated(settingOfFlag),
    )
    .optionsGroup('What to fetch:')
    .option('--seeds <file>', 'read seeds from a list or a CSV file; - is standard input', repeated())
    .addOption(
      new Option(
        '--scope <scope>',
        "which links to follow; by default prefix: the seed's host, under its folder",
      ).choices(SCOPES),
    )
    .option('--include <glob>', 'follow only URLs that match; * crosses slashes', repeated())
    .option('--exclude <glob>', 'fetch no URL that matches', repeated())
    .option('--max-pages <n>', 'stop after this many pages; assets do not count', wholeNumber(1))
    .option('--max-depth <n>', 'follow this many links from the seed', wholeNumber(0))
    .option('--no-assets', 'leave out images, stylesheets, scripts, and documents out of scope')
    .option('--no-trap-limits', 'follow what looks like an endless calendar or maze')
    .optionsGroup('How to fetch:')
    .option(
      '--delay <ms>',
      'between requests to one host (default: 500, or 0 on loopback)',
      wholeNumber(0, limits.timerMs),
    )
    .option(
      '--per-host <n>',
      'requests at once to one host (default: 2, or 8 on loopback)',
      wholeNumber(1, limits.concurrency),
    )
    .option('--concurrency <n>', 'requests at once in all (default: 32)', wholeNumber(1, limits.concurrency))
    .option('--timeout <seconds>', 'for a whole response (default: 60)', parsed<number>(secondsAsMs))
    .option('--max-size <bytes>', 'for a body once decoded (default: 100MB)', parsed<number>(bytes))
    .option('--check-links', 'try the links that are out of scope, and follow none')
    .option('--ignore-robots', 'pass over robots.txt and nofollow, on a site of your own')
    .option('--user-agent <text>', 'the name that the crawler gives')
    .option(
      '--header <name:value>',
      "a request header; credentials go only to the seed's origin, and are not stored",
      repeated(),
    )
    .option('--cookies <file>', "a cookies.txt whose cookies go to the seed's origin")
    .option(
      '--connect-to <host:port:tohost:toport>',
      'connect elsewhere, as in curl; ::127.0.0.1:8080 sends every request there',
      checked(parseRoute),
    )
    .optionsGroup('Pages that scripts draw (kept with the site until given again):')
    .option('--render', 'draw the pages that need their scripts, in Chromium')
    .addOption(new Option('--render-all', 'draw every page').conflicts('render'))
    .option('--no-render', 'stop drawing pages')
    .option('--wait-for <selector>', "read a drawn page only once this matches; 'off' removes it")
    .option('--screenshots', 'keep a picture of each changed version')
    .option('--no-screenshots', 'stop taking pictures')
    .optionsGroup("What counts as a change (kept with the site until given again; '' empties a list):");
  addRuleFlags(command)
    .optionsGroup("Watching (kept with the site until given again; 'off' removes one):")
    .option('--every <age>', 'keep running, and crawl this often, as in 6h', parsed<number | Off>(period))
    .option(
      '--adaptive <age>',
      'let pages that seldom change go unvisited for up to this long',
      parsed<number | Off>(period),
    )
    .option('--webhook <url>', "post each crawl's changes there")
    .optionsGroup('Afterwards:')
    .option('--no-index', 'leave the search index to `webtable reindex`')
    .option('--serve', 'serve the dashboard during the crawl and after it');
  return addListenOptions(command).optionsGroup('Options:');
}
