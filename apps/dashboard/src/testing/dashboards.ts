import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { onTestFinished } from 'vitest';
import { createApp } from '../app.ts';
import { Source } from '../shell/source.ts';

export { day, HOME, response } from '../../../../packages/history/src/testing/histories.ts';

/** An empty directory that goes when the test ends. */
export function newDirectory(): string {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-dashboard-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  return directory;
}

/** A history to write, and a dashboard that reads it through an opener of its own. */
export async function newDashboard(token?: string, readToken?: string) {
  const directory = newDirectory();
  const db = await open(directory);
  const source = new Source(directory);
  onTestFinished(async () => {
    await source.close();
    await db.close();
  });
  const app = createApp({ source, token, readToken });
  return {
    app,
    directory,
    history: await History.open(db),
    html: async (url: string) => (await app.request(url, { headers: { accept: 'text/html' } })).text(),
    json: async (url: string) => JSON.parse(await (await app.request(url)).text()),
  };
}
