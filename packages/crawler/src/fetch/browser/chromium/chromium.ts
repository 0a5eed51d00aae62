import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { WebtableError } from '@webtable/engine';
import { limits } from '../limits.ts';
import { DevTools, ignore } from './devtools.ts';
import { flagsFor } from './flags.ts';
import { type Janitor, startJanitor } from './janitor.ts';
import { killOversized } from './memory.ts';

function failedToStart(executable: string, output: string): WebtableError {
  const lines = output.trim().split('\n');
  const said = (lines.find((line) => /FATAL|sandbox/i.test(line)) ?? lines.at(-1))?.replace(/^\[.*?\] */, '');
  const advice = /sandbox|namespace/i.test(output)
    ? 'Its sandbox needs unprivileged user namespaces or a helper, such as the package chromium-sandbox.'
    : 'Set WEBTABLE_BROWSER to the path of a Chromium or Chrome that works.';
  const cause = said ? `: ${said.slice(0, 200).replace(/\.$/, '')}` : '';
  return new WebtableError('UNAVAILABLE', `The browser ${executable} did not start${cause}. ${advice}`);
}

/** One run of the browser, with a temporary profile. Neither outlives this process. */
export class Chromium {
  readonly devTools: DevTools;
  readonly #janitor: Janitor;
  readonly #memoryCheck: NodeJS.Timeout | undefined;
  #openTabs = 0;
  #isRunning = true;

  /** Throws `UNAVAILABLE` if it does not start. */
  static async launch(executable: string): Promise<Chromium> {
    // The name is short because the browser makes a socket in there, and a socket's path has about 100 bytes.
    const folder = path.join(os.tmpdir(), `webtable-${randomBytes(5).toString('hex')}`);
    const janitor = await startJanitor(folder);
    let output = '';
    try {
      await fs.mkdir(folder, { mode: 0o700 });
      const child = spawn(executable, flagsFor(path.join(folder, 'profile')), {
        stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
        // In a process group of its own, all of it can be killed at once, and Ctrl-C reaches only us.
        detached: process.platform !== 'win32',
        env: { ...process.env, TMPDIR: folder, CHROME_CONFIG_HOME: folder },
      });
      const hear = (text: unknown): void => {
        if (output.length < 10_000) output += text;
      };
      child.on('error', hear).stderr?.on('data', hear);
      const chromium = new Chromium(child, janitor);
      const { browser } = chromium.devTools;
      // A tab answers its own requests. This sees only those that belong to none, as a service worker's do.
      browser.on('Fetch.requestPaused', ({ requestId }) => {
        browser.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(ignore);
      });
      await chromium.orKill(browser.send('Fetch.enable'), limits.launchMs);
      return chromium;
    } catch (error) {
      await janitor.clean();
      throw failedToStart(executable, output || (error as Error).message);
    }
  }

  private constructor(child: ChildProcess, janitor: Janitor) {
    const [input, output] = child.stdio.slice(3) as [Writable, Readable];
    this.#janitor = janitor;
    output.on('close', () => void this.close());
    this.devTools = new DevTools(input, output);
    const { pid } = child.on('exit', () => output.destroy());
    if (pid === undefined) return;
    janitor.watch(pid);
    if (process.platform === 'linux')
      this.#memoryCheck = setInterval(() => {
        if (this.#openTabs > 0) killOversized(this.devTools.browser, pid, limits.processBytes).catch(ignore);
      }, limits.memoryCheckMs);
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  /** Opens a blank tab that shares no cookies, storage or cache with any other. Its `close` never rejects. */
  async openTab(): Promise<{ targetId: string; sessionId: string; close(): Promise<void> }> {
    const { browser } = this.devTools;
    const { browserContextId } = await this.orKill(browser.send('Target.createBrowserContext'));
    await this.orKill(browser.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId }));
    const { targetId } = await this.orKill(
      browser.send('Target.createTarget', { url: 'about:blank', browserContextId }),
    );
    const { sessionId } = await this.orKill(browser.send('Target.attachToTarget', { targetId, flatten: true }));
    this.#openTabs++;
    const close = async (): Promise<void> => {
      await this.orKill(browser.send('Target.disposeBrowserContext', { browserContextId })).catch(ignore);
      this.#openTabs--;
    };
    return { targetId, sessionId, close };
  }

  /** Waits for a command that no page can hold up. If it fails or hangs, the browser is of no more use. */
  async orKill<T>(command: Promise<T>, ms: number = limits.commandMs): Promise<T> {
    const timer = setTimeout(() => void this.close(), ms);
    try {
      return await command;
    } catch (error) {
      void this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Resolves once its processes are killed and its profile is gone. */
  close(): Promise<void> {
    this.#isRunning = false;
    clearInterval(this.#memoryCheck);
    return this.#janitor.clean();
  }
}
