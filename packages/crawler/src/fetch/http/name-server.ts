import { randomUUID } from 'node:crypto';
import dns from 'node:dns/promises';
import { limits } from '../../limits.ts';

/** The questions that are under way, by top-level domain. */
const asking = new Map<string, Promise<boolean>>();

async function ask(topDomain: string): Promise<boolean> {
  const resolver = new dns.Resolver({ timeout: limits.nameServerMs, tries: 2 });
  resolver.setServers(dns.getServers());
  return resolver.resolve4(`${randomUUID()}.${topDomain}`).then(
    () => true,
    ({ code }: NodeJS.ErrnoException) => code === dns.NOTFOUND || code === dns.NODATA,
  );
}

/**
 * Tells a host that is silent from a machine that has no network, since the system reports both alike. It asks for a
 * name in the host's top-level domain that no cache can hold. "There is no such name" is an answer.
 */
export function nameServerAnswers(hostname: string): Promise<boolean> {
  const topDomain = /\.([a-z][\w-]*)\.?$/.exec(hostname)?.[1] ?? 'com';
  const answer = asking.get(topDomain) ?? ask(topDomain).finally(() => asking.delete(topDomain));
  asking.set(topDomain, answer);
  return answer;
}
