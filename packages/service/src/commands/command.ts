// A command may run in the process that asked for it, or in another that has the database open for writing. So its input,
// events and result are plain data, and it must be safe to run again after it was cut off.
import type { CrawlEvent } from '@webtable/crawler';
import type { Database } from '@webtable/engine';
import type { History, WorkOptions } from '@webtable/history';

export type CommandEvent =
  | CrawlEvent
  | { readonly type: 'created'; readonly message: string }
  /** The work failed on one page, and goes on with the others. */
  | { readonly type: 'failure'; readonly url: string; readonly message: string }
  /** An import has read so many captures, and has no file once it has read them all. */
  | { readonly type: 'imported'; readonly captures: number; readonly file: string | undefined }
  /** A site's settings are stored, and are now being applied to its pages. */
  | { readonly type: 'saved' };

/** The reason with which a command is stopped so that the process that asked for it runs it again. */
export const HAND_BACK: Error = new Error('The command is handed back.');

export interface CrawlUnderWay {
  /** Whether it is a crawl of just these seeds. */
  isOf(seeds: readonly string[]): boolean;
  /** When it began or last visited a seed's host, in milliseconds since 1970. Undefined unless the seed is its own. */
  lastAt(seed: string): number | undefined;
}

export interface Handing<State> extends Pick<Context<State>, 'earlier' | 'signal'> {
  /** A path at which a file may be left for the other process. It is removed when the command ends. */
  newFile(): Promise<string>;
}

export interface Context<State = never> {
  readonly db: Database;
  /** Creates the history's tables if need be. */
  history(): Promise<History>;
  readonly signal: AbortSignal;
  emit(event: CommandEvent): void;
  /** The last checkpoint of an attempt that was cut off. */
  readonly earlier: State | undefined;
  /** Leaves `state` with the process that asked, for the next attempt if there is one. */
  checkpoint(state: State): void;
  /** Those under way in this process. */
  otherCrawls(): readonly CrawlUnderWay[];
  /** The address of the dashboard that this process serves, if any. */
  readonly dashboard?: string;
}

export interface Command<Input, Result, State = never> {
  /** What it needs of the database. By default it writes one that exists. */
  access?(input: Input): 'read' | 'write' | 'create';
  /** Makes an input that another process can use. */
  portable?(input: Input, handing: Handing<State>): Promise<Input>;
  run(context: Context<State>, input: Input): Promise<Result>;
}

/** The history, with a warning first if it has visits dated in the future. */
export async function checkedHistory({ history: opening, emit }: Context<unknown>): Promise<History> {
  const history = await opening();
  const jump = await history.clock.check();
  if (jump) emit({ type: 'warning', message: jump.message });
  return history;
}

/** For the history's long work: it stops with the command, and what it has to say becomes events. */
export function reporting({ signal, emit }: Context<unknown>): WorkOptions & { onWarning(message: string): void } {
  return {
    signal,
    onFailure: (failure) => emit({ type: 'failure', ...failure }),
    onWarning: (message) => emit({ type: 'warning', message }),
  };
}

/** Limits on age wait for a crawl, whose servers can bear the clock out, or for a user who sets or asks for them. */
export const NO_AGES = { now: -Infinity } as const;
