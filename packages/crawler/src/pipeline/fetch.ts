// The second step of a visit: the request, made again if a cookie gate stood in its way.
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
  const validators = whole || item.role === 'sitemap' ? undefined : validatorsOf(summary, history.clock.now());
  for (let passed = 0; ; passed++) {
    const fetched =
      (await gates.takeEarly(item)) ?? (await requester.request(host, { url: item.url, settings, validators }));
    const { result } = fetched;
    if (passed === limits.gatesPerPage || result instanceof Fault || !mayBeGate(result)) return fetched;
    // Following the redirect takes turns of its own.
    fetched.release();
    if (!(await gates.opens(host, item, result))) return fetched;
  }
}
