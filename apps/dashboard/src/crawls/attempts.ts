// What was typed to start the latest crawls. The form goes on showing it until the crawl has ended well.
import { randomUUID } from 'node:crypto';
import { parseAddress } from '@webtable/content/input';
import { listRuns, type Problem } from '@webtable/crawler';
import { normaliseUrl } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import type { Runner } from '../shell/runner.ts';
import type { Source } from '../shell/source.ts';
import type { Typed } from './fields.tsx';
import { seedProblemsOf } from './runs.tsx';

const KEPT = 20;

const attempts = new WeakMap<Runner, Map<string, { typed: Typed; seed: string }>>();

/** Returns the id by which `attemptOf` finds it. `seed` is the first of the crawl's. */
export function keepAttempt(runner: Runner, typed: Typed, seed: string): string {
  const [id, kept] = [randomUUID(), attempts.get(runner) ?? new Map()];
  attempts.set(runner, kept.set(id, { typed, seed: normaliseUrl(parseAddress(seed).url) }));
  if (kept.size > KEPT) kept.delete(kept.keys().next().value);
  return id;
}

export interface Attempt {
  /** Left out once the crawl has ended with a page for every seed. */
  readonly typed?: Typed;
  readonly problems: readonly Problem[];
}

export async function attemptOf(source: Source, id: string | undefined): Promise<Attempt> {
  const attempt = id === undefined ? undefined : attempts.get(source.runner)?.get(id);
  const history = await source.history();
  if (!attempt || !history) return { typed: attempt?.typed, problems: [] };
  const { items } = await listRuns(history.db, { limit: limits.listItems });
  const summary = items.find(({ seeds }) => seeds.includes(attempt.seed))?.summary;
  const problems = summary ? seedProblemsOf(summary) : [];
  return { typed: !summary || summary.stopped || problems.length > 0 ? attempt.typed : undefined, problems };
}
