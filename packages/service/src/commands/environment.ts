// A command that is handed to another process takes along what it needs of its own process's environment.
import fs from 'node:fs/promises';
import type { Sending } from '@webtable/crawler';
import { type AlertSettings, alertSettingsFrom } from '@webtable/history';
import type { Context } from './command.ts';

export type Environment = Omit<Sending, 'signal'>;

/** The proxy and the authorities replace the other process's. The settings for alerts do so only where they are set. */
export async function withOwnEnvironment<T extends Environment>(input: T): Promise<T> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /_proxy$/i.test(name)));
  const file = process.env.NODE_EXTRA_CA_CERTS;
  // Node has warned of a file that it could not read.
  const extraCa = file ? await fs.readFile(file, 'utf8').catch(() => undefined) : undefined;
  return { ...input, network: { env, extraCa, ...input.network }, alerts: alertSettingsFrom(input.alerts) };
}

/** The settings that came with a command, or else those of the process that runs it. */
export function alertSettingsIn(context: Pick<Context, 'dashboard'>, input: Environment): AlertSettings {
  const { smtp, dashboard = context.dashboard } = alertSettingsFrom(input.alerts);
  return { smtp, dashboard };
}
