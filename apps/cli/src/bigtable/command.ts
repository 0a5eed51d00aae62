import { type Command, InvalidArgumentError } from 'commander';
import { addCommand, wholeNumber } from '../command.ts';
import { stopSignal } from '../terminal/signals.ts';
import type { ServeOptions } from './serve.ts';

/** Node would take an empty one, as from a variable that is not set, to mean every address. */
function hostName(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1');
  if (!/^[\w.:%-]+$/.test(host)) throw new InvalidArgumentError('It must be a host name or an address.');
  return host;
}

export function addBigtableCommand(program: Command): void {
  addCommand(
    program,
    'bigtable',
    "serve the tables over Bigtable's API, for Google's clients and cbt",
    'bigtable',
    'bigtable --db dev-data --port 9000',
  )
    .option('--port <n>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8086)
    .option('--host <address>', 'the address to listen on; there is no authentication', hostName, '127.0.0.1')
    .action(async (options: ServeOptions) => {
      const signal = stopSignal();
      await (await import('./serve.ts')).serveUntilStopped(options, signal);
    });
}
