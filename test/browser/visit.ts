import { type ServeOptions, serve } from '@webtable/dashboard';
import type { BrowserContextOptions } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { newDashboard } from '../../apps/dashboard/src/testing/dashboards.ts';
import { recordExample } from '../../apps/dashboard/src/testing/example.ts';
import { newPage } from './harness.ts';

/** A browser on a dashboard of the example, with the history behind it to write to. */
export async function visit(
  options: BrowserContextOptions = {},
  tokens: Pick<ServeOptions, 'token' | 'readToken'> = {},
) {
  const { directory, history } = await newDashboard();
  await recordExample(history);
  const server = await serve({ db: directory, port: 0, host: '127.0.0.1', ...tokens });
  onTestFinished(server.close);
  return { history, server, page: await newPage({ baseURL: server.url, ...options }) };
}
