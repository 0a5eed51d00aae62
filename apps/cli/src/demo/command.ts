import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { showLocation } from '@webtable/engine';
import type { Command } from 'commander';
import { addCommand } from '../command.ts';
import { addListenOptions, announce, type ListenOptions, listen } from '../serving/serve.ts';
import { tell } from '../terminal/output.ts';
import { stopped, stopSignal } from '../terminal/signals.ts';

async function demo(options: ListenOptions, command: Command): Promise<void> {
  const signal = stopSignal();
  // The demo's pages are made up, so they never go where a user's own data may be.
  const db = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-demo-'));
  process.once('exit', () => fs.rmSync(db, { recursive: true, force: true }));
  if (command.getOptionValueSource('db') === 'cli')
    tell(`The demo has a database of its own, and leaves ${showLocation(options.db)} alone.`);
  const serving = await listen({ ...options, db }, { demo: true });
  try {
    tell('Crawling some made-up sites on this machine, at eight dates…');
    const closeSites = await (await import('./crawl.ts')).crawlDemo(db, signal);
    if (!signal.aborted) {
      tell(`Until the demo ends, other commands can read it with --db ${db}`);
      await announce(serving, options.json);
    }
    await stopped(signal);
    closeSites();
  } finally {
    await serving.close();
  }
}

export function addDemoCommand(program: Command): void {
  addListenOptions(
    addCommand(
      program,
      'demo',
      'crawl some made-up sites through several dates into a temporary database, and serve it',
      'demo --port 8080',
    ),
  ).action(demo);
}
