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
  readonly withAssets?: boolean;
}

function describe(summary: ExportSummary, target: string): string {
  const { captures, responses, revisits, failures, drawnPages, screenshots, missingAssets } = summary;
  const kinds = [counted(responses, 'response'), counted(revisits, 'revisit'), counted(failures, 'failed visit')];
  const drawings = [drawnPages && counted(drawnPages, 'drawn page'), screenshots && counted(screenshots, 'screenshot')];
  return [
    `Wrote ${counted(captures, 'capture')} to ${target}: ${kinds.join(', ')}.`,
    drawings.some(Boolean) && `It also holds ${drawings.filter(Boolean).join(' and ')}.`,
    missingAssets && `It lacks ${counted(missingAssets, 'asset')} that the pages use, of which there is no capture.`,
  ]
    .filter(Boolean)
    .join(' ');
}

async function run(file: string, under: string | undefined, flags: ExportFlags): Promise<void> {
  const { db, json, since, until, withAssets } = flags;
  if (since !== undefined && until !== undefined && since > until) throw invalid('--since is later than --until.');
  if (/^https?:\/\//i.test(file)) throw invalid(`Name the file first, as in: webtable export site.warc.gz ${file}`);
  if (/\.(?:zip|wacz\.gz)$/i.test(file))
    throw invalid(`An export is a WARC or a WACZ; end its name in .warc, .warc.gz or .wacz.`);
  if (file === '-' && process.stdout.isTTY) throw invalid('A terminal cannot show a WARC file; name a file to write.');
  const signal = stopSignal();
  try {
    const summary = await reading(db, async (history) => {
      if (under !== undefined && (await history.pages.visited(under, { limit: 1 }).toArray()).length === 0)
        throw notFound(`Nothing is stored under ${under}.`);
      const options = { under, since, until, withAssets, software: `Webtable/${manifest.version}`, signal, onFailure };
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
    'write visits as a WARC or WACZ file, all of them or those under a URL or a domain; - is standard output',
    'export everything.warc.gz',
    'export docs.wacz https://example.org/docs/',
    'export june.warc.gz example.org --since 2024-06 --until 2024-06',
  )
    .option('--since <time>', 'leave out earlier visits', startTime)
    .option('--until <time>', 'leave out later visits', endTime)
    .option('--with-assets', 'add the styles and images of the pages, wherever they are; a WACZ always has them')
    .action(run);
}
