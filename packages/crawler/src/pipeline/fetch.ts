// The second step of a visit: the request, made again if a cookie gate stood in its way.
import { hasNoindexHeader } from '@webtable/content/http';
import { Fault } from '../fetch/faults.ts';
import { validatorsOf } from '../fetch/fetcher.ts';
import { limits } from '../limits.ts';
import type { Fetched } from '../politeness/requester.ts';
import type { Context, Target } from './context.ts';
import { type CookieGates, mayBeGate } from './cookie-gates.ts';

/** The request is conditional unless the body is wanted `whole`. The caller must release what it resolves to. */
export async function fetchPage(
  { history, requester }: Context,
  gates: CookieGates,
  { item, host, site: { settings }, summary }: Target,
  whole: boolean,
): Promise<Fetched> {
  let validators = whole || item.role === 'sitemap' ? undefined : validatorsOf(summary, history.clock.now());
  for (let passed = 0; ; passed++) {
    const fetched =
      (await gates.takeEarly(item)) ?? (await requester.request(host, { url: item.url, settings, validators }));
    const { result } = fetched;
    const isConfirmed = validators && !(result instanceof Fault) && result.status === 304;
    // A 304 may leave a header out, so only a whole response shows whether the page can still be indexed.
    if (isConfirmed && hasNoindexHeader(result.headers) !== hasNoindexHeader(validators)) {
      fetched.release();
      validators = undefined;
      continue;
    }
    if (passed >= limits.gatesPerPage || result instanceof Fault || !mayBeGate(result)) return fetched;
    // Following the redirect takes turns of its own.
    fetched.release();
    if (!(await gates.opens(host, item, result))) return fetched;
  }
}
