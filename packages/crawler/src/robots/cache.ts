import { redirectTarget } from '@webtable/content';
import { header, isSuccess } from '@webtable/content/http';
import { BoundedCache } from '../bounded-cache.ts';
import { Fault } from '../fetch/faults.ts';
import { type Answer, agentNames } from '../fetch/fetcher.ts';
import { limits } from '../limits.ts';
import type { Host } from '../politeness/host.ts';
import type { Requester } from '../politeness/requester.ts';
import type { StoredSettings } from '../sites/settings.ts';
import { parseRobots, type Robots } from './rules.ts';

interface Entry {
  /** A fault forbids the whole origin. */
  readonly robots: Robots | Fault;
  readonly freshUntil: number;
}

const NO_RULES: Robots = { allows: () => true, sitemaps: [] };

/** Each origin's robots.txt, read when it is first needed and again each day. */
export class RobotsCache {
  readonly #requester: Requester;
  readonly #nowMs: () => number;
  readonly #entries = new BoundedCache<Entry>(limits.robotsCacheBytes);
  readonly #loading = new Map<string, Promise<Robots | Fault>>();

  constructor(requester: Requester, nowMs: () => number) {
    this.#requester = requester;
    this.#nowMs = nowMs;
  }

  async get(host: Host, origin: string, settings: StoredSettings): Promise<Robots | Fault> {
    const agents = agentNames(settings.headers?.['user-agent'] ?? settings.userAgent);
    const key = `${origin} ${agents}`;
    const entry = this.#entries.get(key);
    if (entry && this.#nowMs() < entry.freshUntil) return entry.robots;
    const loading = this.#loading.get(key) ?? this.#refresh(key, entry, this.#download(host, origin, settings), agents);
    this.#loading.set(key, loading);
    return loading;
  }

  async #refresh(
    key: string,
    old: Entry | undefined,
    download: Promise<Buffer | Fault>,
    agents: readonly string[],
  ): Promise<Robots | Fault> {
    const body = await download.finally(() => this.#loading.delete(key));
    const failed = body instanceof Fault;
    // While it cannot be read, the last copy that could be still holds.
    const robots = failed ? (old?.robots ?? body) : body.length > 0 ? parseRobots(body, agents) : NO_RULES;
    this.#entries.set(
      key,
      { robots, freshUntil: this.#nowMs() + (failed ? limits.robotsRetryMs : limits.robotsFreshMs) },
      500 + (failed ? 0 : 4 * body.length),
    );
    return robots;
  }

  /** Empty if the origin has none, which a 4xx and too many redirects both mean. */
  async #download(host: Host, origin: string, settings: StoredSettings): Promise<Buffer | Fault> {
    const firstBytes = limits.robotsBytes + 1;
    let url: string | undefined = `${origin}/robots.txt`;
    for (let hops = 0; url && hops <= limits.robotsRedirects; hops++) {
      const { result, release } = await this.#requester.request(host, { url, settings, firstBytes });
      release();
      if (result instanceof Fault) return result;
      const { status, headers, body }: Answer = result;
      // A rule that the limit cuts short would forbid or allow more than it should.
      if (isSuccess(status))
        return body.length > limits.robotsBytes
          ? body.subarray(0, 1 + Math.max(body.lastIndexOf('\n'), body.lastIndexOf('\r')))
          : body;
      if (status >= 500 || status === 429)
        return new Fault('status', `${url} answered ${status}, which forbids the whole site until it answers.`);
      url = status < 400 ? redirectTarget(header(headers, 'location'), url, {}) : undefined;
    }
    return Buffer.alloc(0);
  }
}
