import { access, constants } from 'node:fs/promises';
import { notFound } from '@webtable/content/input';
import { limits } from '@webtable/engine';
import type { ImportSummary } from '@webtable/history';
import type { CommandEvent } from '@webtable/service';
import { type ArchiveSource, SKIP_REASONS, type SkipReason, warcLimits } from '@webtable/warc';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, wholeNumber } from '../command.ts';
import { runCommand, tellEvent } from '../database.ts';
import { counted, print, tell } from '../terminal/output.ts';
import { stopSignal } from '../terminal/signals.ts';
import { StatusLine } from '../terminal/status-line.ts';

interface ImportFlags extends CommonOptions {
  readonly maxSize: number;
  readonly index: boolean;
}

async function report(summary: ImportSummary, json: boolean | undefined): Promise<void> {
  const { captures, repeated, restored, screenshots, failed, skipped, damaged, problems, notes } = summary;
  for (const { message } of [...problems, ...notes]) tell(message);
  if (damaged > problems.length) tell(`There is damage in ${counted(damaged - problems.length, 'more place')}.`);
  if (json) return print(JSON.stringify(summary));
  const known = repeated > 0 ? `, ${repeated.toLocaleString('en')} of them stored already` : '';
  await print(`Imported ${counted(captures, 'capture')}${known}.`);
  if (restored) await print(`Restored the lost body of ${counted(restored, 'version')}.`);
  if (screenshots) await print(`Added ${counted(screenshots, 'screenshot')} to the pages that they show.`);
  if (summary.erased) await print(`Left out ${counted(summary.erased, 'capture')} of pages that have been erased.`);
  if (failed > 0) await print(`That includes ${counted(failed, 'failed visit')}, such as a 500, with no body to read.`);
  for (const [reason, count] of Object.entries(skipped))
    await print(`Skipped ${counted(count, 'record')} ${SKIP_REASONS[reason as SkipReason]}.`);
}

async function run(files: string[], { db, json, maxSize, index }: ImportFlags): Promise<void> {
  const sources = [...new Set(files)].map(
    (file): ArchiveSource => (file === '-' ? { name: 'standard input', chunks: process.stdin } : file),
  );
  // A mistyped name should not leave an empty database behind.
  await Promise.any(files.map((file) => file === '-' || access(file, constants.F_OK))).catch(() => {
    throw notFound(`There is no file ${files.join(' or ')}.`);
  });
  const signal = stopSignal();
  // Waiting for a pipe that has gone quiet would outlast the signal.
  if (files.includes('-')) signal.addEventListener('abort', () => process.stdin.destroy(signal.reason));
  let progress: [captures: number, file: string | undefined] = [0, files[0]];
  const onEvent = (event: CommandEvent): void => {
    if (event.type === 'imported') progress = [event.captures, event.file];
    else tellEvent(event);
  };
  const status = new StatusLine(() => {
    const [captures, file] = progress;
    return `${counted(captures, 'capture')}; ${file ? `reading ${file}` : 'finishing'}`;
  });
  try {
    const input = { sources, maxBodyBytes: maxSize, index };
    const summary = await runCommand(db, 'import', input, { signal, onEvent }).finally(() => status.end());
    await report(summary, json);
    // A revisit that waits for its original is kept.
    const storedNothing = summary.captures === 0 && !summary.screenshots && !summary.skipped.unresolved;
    if (storedNothing && Object.keys(summary.skipped).length > 0)
      tell('Nothing was stored: every capture was skipped.');
    if (summary.damaged > 0 || storedNothing) process.exitCode = 1;
  } catch (error) {
    if (error !== signal.reason) throw error;
    const stored = 'What was read is stored, and the same command imports the rest.';
    tell(`Stopped. ${progress[0] > 0 ? stored : 'Nothing was stored.'}`);
    process.exitCode = 130;
  }
}

export function addImportCommand(program: Command): void {
  addCommand(
    program,
    'import <file...>',
    'record the captures in WARC, WACZ, ARC and HAR files, in any order; - is standard input',
    'import crawl-*.warc.gz collection.wacz',
    'import old.arc.gz session.har',
  )
    .option('--max-size <bytes>', 'skip larger bodies', wholeNumber(1, limits.valueBytes), warcLimits.bodyBytes)
    .option('--no-index', 'leave the search index to reindex')
    .action(run);
}
