import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { limits } from '../limits.ts';
import type { StoredVersion } from '../schema/model.ts';

type Reading = Pick<StoredVersion, 'fingerprint'>;

/** Where a text lies in the file. */
type Place = readonly [start: number, length: number];

/** A file without a name, which goes when it is closed, however the process ends. */
function openTemporary(): number {
  const name = path.join(tmpdir(), `webtable-${randomUUID()}`);
  const file = openSync(name, 'wx+', 0o600);
  unlinkSync(name);
  return file;
}

/**
 * Holds the text of what was just recorded, while there is room, so that the index need not parse it again. The first
 * texts stay in memory, and later ones go to a temporary file. Work that is stopped or fails never gets to the index, so
 * they are also let go once there is such a file, and for a while no text has been offered or read from it.
 */
export class RecentTexts {
  readonly #texts = new Map<string, Uint8Array | Place>();
  #bytes = 0;
  #file: { readonly fd: number; readonly idle: NodeJS.Timeout } | undefined;
  #fileBytes = 0;
  #hasFileFailed = false;

  keep(key: string, { fingerprint }: Reading, text: Uint8Array): void {
    this.#file?.idle.refresh();
    const name = `${fingerprint} ${key}`;
    if (text.length === 0 || this.#texts.size >= limits.recentTexts || this.#texts.has(name)) return;
    if (this.#bytes + text.length > limits.recentTextBytes) this.#write(name, text);
    else {
      this.#bytes += text.length;
      this.#texts.set(name, text);
    }
  }

  get(key: string, { fingerprint }: Reading): string | undefined {
    const kept = this.#texts.get(`${fingerprint} ${key}`);
    const text = kept instanceof Uint8Array ? kept : kept && this.#read(kept);
    return text && Buffer.from(text.buffer, text.byteOffset, text.length).toString();
  }

  clear(): void {
    clearTimeout(this.#file?.idle);
    if (this.#file) closeSync(this.#file.fd);
    this.#texts.clear();
    [this.#bytes, this.#file, this.#fileBytes, this.#hasFileFailed] = [0, undefined, 0, false];
  }

  #write(name: string, text: Uint8Array): void {
    const start = this.#fileBytes;
    if (this.#hasFileFailed || start + text.length > limits.recentTextFileBytes) return;
    this.#fileBytes += text.length;
    try {
      this.#file ??= { fd: openTemporary(), idle: setTimeout(() => this.clear(), limits.recentTextIdleMs).unref() };
      if (writeSync(this.#file.fd, text, 0, text.length, start) === text.length)
        this.#texts.set(name, [start, text.length]);
    } catch {
      // The temporary folder may be full or read-only. The index then reads the text from the body.
      this.#hasFileFailed = true;
    }
  }

  #read([start, length]: Place): Uint8Array | undefined {
    const text = Buffer.allocUnsafe(length);
    this.#file?.idle.refresh();
    return this.#file && readSync(this.#file.fd, text, 0, length, start) === length ? text : undefined;
  }
}
