import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { open } from '@webtable/engine';
import type { Failure, Response } from '@webtable/warc';
import { onTestFinished } from 'vitest';
import { History } from '../history.ts';

export const HOME = 'http://site.test/';

/** A history in a directory of its own, which goes when the test ends. */
export async function newHistory(): Promise<History> {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-history-'));
  const db = await open(directory);
  onTestFinished(async () => {
    await db.close();
    fs.rmSync(directory, { recursive: true });
  });
  return History.open(db);
}

/** Noon on a day of January 2024, which may be past its end. */
export const day = (n: number): number => Date.UTC(2024, 0, n, 12) * 1000;

/** An HTML response from a path on `HOME`, or from any URL. */
export function response(
  url: string,
  time: number,
  body: string | Buffer,
  status = 200,
  headers: Record<string, string> = {},
): Response {
  return {
    url: new URL(url, HOME).href,
    time,
    status,
    headers: Object.entries({ 'content-type': 'text/html', ...headers }),
    body: Buffer.from(body),
  };
}

/** A response with the page that a browser drew from it, and a screenshot if its bytes are given. */
export function drawn(served: Response, html: string, screenshot?: string): Response {
  return {
    ...served,
    drawn: { html: Buffer.from(html), screenshot: screenshot ? Buffer.from(screenshot) : undefined },
  };
}

export function failure(url: string, time: number, error = 'timeout'): Failure {
  return { url: new URL(url, HOME).href, time, error, message: `It failed with ${error}.` };
}

/** Every cell of the named tables, to compare two histories by. */
export async function cellsOf(
  { db }: History,
  tables = ['webtable', 'webtable.changes', 'webtable.bodies', 'webtable.drawings'],
): Promise<unknown[]> {
  const rows: unknown[] = [];
  for (const name of tables)
    for await (const row of (await db.table(name)).scan({ versions: 'all' })) rows.push(row.toJSON());
  return rows;
}
