import { invalid } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { editing } from '../database.ts';
import { onFailure } from '../terminal/failure.ts';
import { counted, emit, tell } from '../terminal/output.ts';
import { requireStored } from './lists.ts';

function reindex(
  under: string | undefined,
  { db, json, pending }: CommonOptions & { pending?: boolean },
): Promise<void> {
  if (pending && under !== undefined) throw invalid('--pending works on the whole database, and takes no URL.');
  return editing(db, async (history) => {
    if (pending) {
      await history.settle({ onFailure, onWarning: tell });
      const pending = process.exitCode === 1;
      return emit(
        json,
        { pending },
        `The search index and the feed are up to date${pending ? ', but for the pages named' : ''}.`,
      );
    }
    const done = await history.reindex({ under, onFailure });
    // Asked only now, since a page that had lost its summary would not have been found.
    await requireStored(history, under);
    await emit(json, done, `Reindexed ${counted(done.versions, 'version')} of ${counted(done.pages, 'page')}.`);
  });
}

export function addReindexCommand(program: Command): void {
  addCommand(
    program,
    'reindex [url]',
    'rebuild versions, links, changes, counts and the search index from the stored visits and bodies, under a URL or a domain',
    'reindex example.org',
    'reindex --pending',
  )
    .option('--pending', 'only do what --no-index or an interrupted command left undone')
    .action(reindex);
}
