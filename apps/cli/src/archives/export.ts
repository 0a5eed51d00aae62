import { invalid, notFound } from '@webtable/content/input';
import { type ExportSummary, exportWarc } from '@webtable/history';
import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addCommand, type CommonOptions, endTime, startTime } from '../command.ts';
import { reading } from '../database.ts';
import { onFailure } from '../terminal/failure.ts';
import { counted, emit, tell } from '../terminal/output.ts';
import { stopSignal } from '../terminal/signals.ts';

interface ExportFlags extends CommonOptions {
  readonly since?: number;
  readonly until?: number;
}

function describe({ captures, responses, revisits, failures }: ExportSummary, target: string): string {
  const kinds = [counted(responses, 'response'), counted(revisits, 'revisit'), counted(failures, 'failed visit')];
  return `Wrote ${counted(captures, 'capture')} to ${target}: ${kinds.join(', ')}.`;
}

async function run(file: string, under: string | undefined, { db, json, since, until }: ExportFlags): Promise<void> {
  if (since !== undefined && until !== undefined && since > until) throw invalid('--since is later than --until.');
  if (/^https?:\/\//i.test(file)) throw invalid(`Name the file first, as in: webtable export site.warc.gz ${file}`);
  if (/\.(?:wacz|zip)$/i.test(file)) throw invalid(`An export is a WARC file; end its name in .warc or .warc.gz.`);
  if (file === '-' && process.stdout.isTTY) throw invalid('A terminal cannot show a WARC file; name a file to write.');
  const signal = stopSignal();
  try {
    const summary = await reading(db, async (history) => {
      if (under !== undefined && (await history.pages.visited(under, { limit: 1 }).toArray()).length === 0)
        throw notFound(`Nothing is stored under ${under}.`);
      const options = { under, since, until, software: `Webtable/${manifest.version}`, signal, onFailure };
      return exportWarc(history, file === '-' ? process.stdout : file, options);
    });
    if (file === '-') tell(describe(summary, 'standard output'));
    else await emit(json, { file, ...summary, skipped: {} }, describe(summary, file));
  } catch (error) {
    if (!signal.aborted) throw error;
    tell(file === '-' ? 'Stopped.' : `Stopped, and left ${file} as it was.`);
    process.exitCode = 130;
  }
}

export function addExportCommand(program: Command): void {
  addCommand(
    program,
    'export <file> [url]',
    'write visits as a WARC file, all of them or those under a URL or a domain; - is standard output',
    'export everything.warc.gz',
    'export june.warc.gz example.org --since 2024-06 --until 2024-06',
  )
    .option('--since <time>', 'leave out earlier visits', startTime)
    .option('--until <time>', 'leave out later visits', endTime)
    .action(run);
}
