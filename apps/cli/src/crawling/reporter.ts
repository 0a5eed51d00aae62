import type { Counts, Summary } from '@webtable/crawler';
import type { CommandEvent } from '@webtable/service';
import { counted, emit, tell } from '../terminal/output.ts';
import { StatusLine } from '../terminal/status-line.ts';

/** Failed visits past this many are counted and not printed. The dashboard lists more. */
const FAILURES_SHOWN = 20;

const number = (value: number): string => value.toLocaleString('en');

function progress({ fetched, queued, failed, bytes }: Counts, seconds: number): string {
  return `${counted(fetched, 'page')}, ${(fetched / seconds).toFixed(1)}/s, ${(bytes / 1e6).toFixed(1)} MB, ${number(queued)} queued, ${counted(failed, 'error')}`;
}

function describe(summary: Summary, seconds: number): string {
  const outcomes = (['new', 'changed', 'unchanged', 'gone'] as const).map((name) => `${number(summary[name])} ${name}`);
  const skipped = Object.entries(summary.skipped).map(([reason, count]) => `${number(count)} ${reason}`);
  return [
    `Fetched ${counted(summary.fetched, 'URL')} in ${seconds.toFixed(1)} s: ${outcomes.join(', ')}.`,
    summary.drawn ? `Drew ${counted(summary.drawn, 'page')}.` : '',
    summary.checkedLinks ? `Checked ${counted(summary.checkedLinks, 'outside link')}.` : '',
    summary.failed > 0 ? `${number(summary.failed)} failed.` : '',
    summary.postponed ? `${number(summary.postponed)} postponed.` : '',
    skipped.length > 0 ? `Skipped ${skipped.join(', ')}.` : '',
  ]
    .filter(Boolean)
    .join(' ');
}

export const allSeedsFailed = ({ seeds, failedSeeds }: Summary): boolean => failedSeeds.length === seeds;

/** Shows crawls on the terminal as they go, one after another. */
export class Reporter {
  /** That of the latest crawl to end. */
  summary: Summary | undefined;
  readonly #json: boolean | undefined;
  #line: StatusLine | undefined;
  #seeds = new Set<string>();
  #counts: Counts | undefined;
  #phase = '';
  #startedMs = 0;

  constructor(json: boolean | undefined) {
    this.#json = json;
  }

  readonly onEvent = (event: CommandEvent): void => {
    switch (event.type) {
      case 'start':
        [this.#counts, this.#phase, this.#startedMs, this.#seeds] = [
          undefined,
          '',
          performance.now(),
          new Set(event.seeds),
        ];
        this.#line = new StatusLine(
          () => `${this.#counts ? progress(this.#counts, this.#seconds()) : 'Starting'}${this.#phase}`,
        );
        if (event.resumed) this.#tell('Going on with the crawl that was cut off.');
        break;
      case 'visit':
        this.#counts = event.counts;
        this.#phase = '';
        // The summary names the seeds that failed and the URLs that were too large.
        if (
          event.message &&
          event.counts.failed <= FAILURES_SHOWN &&
          event.error !== 'too-large' &&
          !this.#seeds.has(event.url)
        )
          this.#tell(`${event.url} failed. ${event.message}`);
        break;
      case 'retry':
        if (event.waitMs >= 2000)
          this.#phase = `; waiting ${Math.round(event.waitMs / 1000)} s to try ${event.url} again`;
        break;
      case 'created':
      case 'dead-host':
      case 'warning':
        this.#tell(event.message);
        break;
      case 'indexing':
        this.#phase = '; indexing';
        break;
      case 'end':
        this.#end(event.summary);
    }
  };

  close(): void {
    this.#line?.end();
    this.#line = undefined;
  }

  #end(summary: Summary): void {
    this.close();
    this.summary = summary;
    for (const url of summary.tooLarge) tell(`${url} is larger than --max-size, and was not stored.`);
    for (const { url, message } of summary.seedErrors)
      tell(`Could not crawl ${url}: ${message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`);
    if (this.#json || summary.fetched > 0 || !allSeedsFailed(summary))
      void emit(this.#json, summary, describe(summary, this.#seconds()));
    if (summary.stopped)
      tell(`Stopped with ${counted(summary.queued, 'URL')} queued. The same command goes on from here.`);
  }

  #tell(message: string): void {
    if (this.#line) this.#line.tell(message);
    else tell(message);
  }

  #seconds(): number {
    return (performance.now() - this.#startedMs) / 1000;
  }
}
