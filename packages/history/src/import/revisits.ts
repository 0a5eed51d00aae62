import { createHash, randomUUID } from 'node:crypto';
import { header } from '@webtable/content/http';
import type { KeyValue } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { type Response, type Revisit, warcLimits } from '@webtable/warc';
import type { History } from '../history.ts';
import { unlessLost } from '../record/bodies.ts';
import { fromWaiting, openRevisitTables, type Place, toWaiting, type Waiting } from '../schema/revisits.ts';

const SECOND = 1_000_000;

type Original = Pick<Response, 'body'> & Partial<Pick<Response, 'status' | 'headers'>>;

/** Finds the originals of revisits, and keeps those that have none yet in the database for a later import. */
export class Revisits {
  readonly #history: History;
  /** By each record's id, and by its digest where that is not the SHA-1 of the stored body. */
  readonly #originals: KeyValue<Place>;
  /** By page and then by time, so that a revisit of a revisit comes after it. */
  readonly #waiting: KeyValue<Waiting>;
  readonly #run = randomUUID();

  private constructor(history: History, originals: KeyValue<Place>, waiting: KeyValue<Waiting>) {
    this.#history = history;
    this.#originals = originals;
    this.#waiting = waiting;
  }

  static async open(history: History): Promise<Revisits> {
    const { originals, waiting } = await openRevisitTables(history.db);
    return new Revisits(history, originals, waiting);
  }

  /** Notes the names by which revisits may refer to a stored capture. */
  async remember({ url, time }: Place, names: readonly (string | undefined)[]): Promise<void> {
    await Promise.all(names.map((name) => isName(name) && this.#originals.set(name, { url, time })));
  }

  /** The whole capture if its original is stored. Otherwise it waits for `resolveWaiting`. */
  async resolveOrKeep(revisit: Revisit): Promise<Response | undefined> {
    // These confirm whichever version was in force, so they wait until all earlier captures have been imported.
    const waits = (revisit.status === 304 && !revisit.drawn) || !namesOriginal(revisit);
    const response = waits ? undefined : await this.#resolve(revisit);
    if (response) return response;
    const order = (BigInt(revisit.time) + 2n ** 53n).toString(16).padStart(14, '0');
    const waiting = toWaiting(revisit);
    const which = createHash('sha1').update(JSON.stringify(waiting)).digest('base64url');
    await this.#waiting.set(`${pageKey(revisit.url)} ${order} ${which}`, { ...waiting, run: this.#run });
    return undefined;
  }

  /** Hands over each waiting revisit that now has its original, and counts those of this import that still wait. */
  async resolveWaiting(record: (response: Response) => Promise<void>): Promise<number> {
    for (let pass = 1; ; pass++) {
      let [resolved, left] = [0, 0];
      for await (const [key, revisit] of this.#waiting.entries()) {
        const response = await this.#resolve(fromWaiting(revisit));
        if (response) {
          await record(response);
          await this.#waiting.delete(key);
          resolved++;
        } else if (revisit.run === this.#run) left++;
      }
      if (resolved === 0 || pass === warcLimits.revisitPasses) return left;
    }
  }

  async #resolve(revisit: Revisit): Promise<Response | undefined> {
    const { drawn, drawError, loaded, route } = revisit;
    const response = await this.#responseOf(revisit);
    return response && { ...response, drawn, drawError, loaded, route };
  }

  async #responseOf(revisit: Revisit): Promise<Response | undefined> {
    const { url, time, status, headers } = revisit;
    const pages = this.#history.pages.exact;
    const named = namesOriginal(revisit);
    const original = named ? await this.#find(revisit) : undefined;
    if (named && !original) return undefined;
    const inForce = await pages.version(url, time);
    // A revisit that names no original means the page's own version at the time.
    const own = async () => inForce && unlessLost(pages.body(url, inForce));
    const body = original?.body ?? (await own());
    if (!body) return undefined;
    if (status === 304 && inForce && (!original || (await own())?.equals(body)))
      return { url, time, status, headers: headers ?? [], body: new Uint8Array() };
    if (status && status !== 304 && headers) return { url, time, status, headers, body };
    const source = original ?? (inForce && (await this.#at({ url, time: inForce.time })));
    if (!source?.status) return undefined;
    const inherited = source.headers?.filter(([name]) => header(headers, name) === undefined) ?? [];
    return { url, time, status: source.status, headers: [...inherited, ...(headers ?? [])], body };
  }

  async #find({ url, status, original }: Revisit): Promise<Original | undefined> {
    const { digest, id, time } = original;
    const bodyIsEnough = status !== undefined && status !== 304;
    const body = digest?.startsWith('sha1:') ? await this.#history.pages.bodyWith(digest.slice(5)) : undefined;
    if (body && bodyIsEnough) return { body };
    for (const name of [id, digest]) {
      const place = isName(name) ? await this.#originals.get(name) : undefined;
      const found = place && (await this.#at(place));
      if (found) return found;
    }
    const dated = time === undefined ? undefined : await this.#at({ url: original.url ?? url, time }, SECOND);
    if (dated && (!body || body.equals(dated.body))) return dated;
    return body && { ...(await this.#holder(url, body)), body };
  }

  /** The capture at a time or, since a record may state the time roughly, within `window` microseconds after it. */
  async #at({ url, time }: Place, window = 1): Promise<Original | undefined> {
    const { pages } = this.#history;
    for await (const visit of pages.visits(url, { since: time, at: time + window - 1, reverse: true })) {
      const version = visit.state && (await pages.version(url, visit.time));
      const body = version && !visit.dropped && (await unlessLost(pages.body(url, version)));
      if (!body) continue;
      const [first] = visit.status === 304 ? await pages.visits(url, { at: version.time, limit: 1 }).toArray() : [];
      return { status: version.status, headers: (first ?? visit).headers, body };
    }
    return undefined;
  }

  /** The status and headers with which the page itself served a body, or else those of any page that is served. */
  async #holder(url: string, body: Buffer): Promise<Omit<Original, 'body'>> {
    for await (const version of this.#history.pages.versions(url)) {
      const found = version.size === body.length ? await this.#at({ url, time: version.time }) : undefined;
      if (found && body.equals(found.body)) return found;
    }
    return { status: 200, headers: [] };
  }
}

function namesOriginal({ original: { digest, id, time } }: Revisit): boolean {
  return (digest ?? id ?? time) !== undefined;
}

function isName(name: string | undefined): name is string {
  return name !== undefined && name.length > 0 && name.length <= 256;
}
