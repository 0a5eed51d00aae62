import { invalid } from '@webtable/content/input';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { runCommand } from '../database.ts';
import { counted, emit } from '../terminal/output.ts';

async function reindex(under: string | undefined, flags: CommonOptions & { pending?: boolean }): Promise<void> {
  const { db, json } = flags;
  if (!flags.pending) {
    const done = await runCommand(db, 'reindex', { under });
    return emit(json, done, `Reindexed ${counted(done.versions, 'version')} of ${counted(done.pages, 'page')}.`);
  }
  if (under !== undefined) throw invalid('--pending works on the whole database, and takes no URL.');
  await runCommand(db, 'updateDerived', {});
  const pending = process.exitCode === 1;
  const line = `The search index and the feed are up to date${pending ? ', but for the pages named' : ''}.`;
  await emit(json, { pending }, line);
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
