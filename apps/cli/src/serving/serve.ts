import type { ServeOptions, Serving } from '@webtable/dashboard';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, wholeNumber } from '../command.ts';
import { emit } from '../terminal/output.ts';
import { stopped, stopSignal } from '../terminal/signals.ts';

export interface ListenOptions extends CommonOptions {
  readonly port: number;
  readonly host: string;
  readonly token?: string;
  readonly readToken?: string;
}

export function addListenOptions(command: Command): Command {
  return command
    .option('--port <n>', "the dashboard's port; 0 picks a free one", wholeNumber(0, 65_535), 4180)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(
      new Option('--token <secret>', 'what visitors must give; needed to listen beyond loopback').env('WEBTABLE_TOKEN'),
    )
    .addOption(
      new Option('--read-token <secret>', 'lets those who give it look, and change nothing').env('WEBTABLE_READ_TOKEN'),
    );
}

export async function listen(
  { db, port, host, token, readToken }: ListenOptions,
  more: Partial<ServeOptions> = {},
): Promise<Serving> {
  const { serve } = await import('@webtable/dashboard');
  return serve({ db, port, host, token, readToken, ...more });
}

export function announce({ url }: Serving, json: boolean | undefined): Promise<void> {
  return emit(json, { url }, `The dashboard is at ${url}`);
}

export function addServeCommand(program: Command): void {
  addListenOptions(
    addCommand(program, 'serve', "serve the dashboard, run the sites' schedules, and send alerts", 'serve --port 8080'),
  ).action(async (options: ListenOptions) => {
    const signal = stopSignal();
    const serving = await listen(options);
    await announce(serving, options.json);
    await stopped(signal);
    await serving.close();
  });
}
