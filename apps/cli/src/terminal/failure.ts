import { inspect } from 'node:util';
import { WebtableError } from '@webtable/engine';
import { CommanderError } from 'commander';
import { tell } from './output.ts';
import { redact } from './secrets.ts';

/** Names a page on which the work failed. The command goes on with the others, and exits with 1. */
export function onFailure({ message }: { message: string }): void {
  tell(message);
  process.exitCode = 1;
}

/** Says what went wrong in one line, and returns the exit code: 2 for bad usage, and otherwise 1. */
export function report(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (process.env.WEBTABLE_DEBUG) console.error(redact(inspect(error)));
  const { message, syscall } = error as NodeJS.ErrnoException;
  const expected = error instanceof WebtableError || syscall !== undefined;
  tell(expected ? message : `Webtable met a fault of its own: ${message}. Set WEBTABLE_DEBUG=1 to see where.`);
  return error instanceof WebtableError && error.code === 'INVALID_ARGUMENT' ? 2 : 1;
}
