import { limits } from '../limits.ts';
import type { StoredVersion } from '../schema/model.ts';

type Reading = Pick<StoredVersion, 'fingerprint'>;

/** Holds the text of what was just recorded, while there is room, so that the index need not parse it again. */
export class RecentTexts {
  readonly #texts = new Map<string, Uint8Array>();
  #bytes = 0;

  keep(key: string, { fingerprint }: Reading, text: Uint8Array): void {
    if (text.length === 0 || this.#bytes >= limits.recentTextBytes) return;
    const name = `${fingerprint} ${key}`;

    this.#bytes += text.length + limits.recentTextOverheadBytes;
    this.#texts.set(name, text);
  }

  get(key: string, { fingerprint }: Reading): string | undefined {
    const text = this.#texts.get(`${fingerprint} ${key}`);
    return text && Buffer.from(text.buffer, text.byteOffset, text.length).toString();
  }

  clear(): void {
    this.#texts.clear();
    this.#bytes = 0;
  }
}
