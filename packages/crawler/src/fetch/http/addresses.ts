import dns from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { Fault } from '../faults.ts';
import type { Endpoint } from './connect-to.ts';

/** Gives a host name's addresses. */
export type Resolver = (hostname: string) => Promise<readonly string[]>;

export const systemResolver: Resolver = async (hostname) =>
  (await dns.lookup(hostname, { all: true })).map(({ address }) => address);

export const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** An IPv4 block also covers the IPv6 addresses that carry one of it: mapped, through NAT64 and through 6to4. */
function blockList(blocks: string): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of blocks.split(/\s+/).map((block) => block.split('/'))) {
    list.addSubnet(address, Number(bits), familyOf(address));
    if (isIPv6(address)) continue;
    const hex = Buffer.from(address.split('.').map(Number)).toString('hex');
    list.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), 'ipv6');
    list.addSubnet(`2002:${hex.slice(0, 4)}:${hex.slice(4)}::`, 16 + Number(bits), 'ipv6');
  }
  return list;
}

const LOOPBACK = blockList('127.0.0.0/8 ::1/128');
const PRIVATE = blockList(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b:1::/48 fc00::/7 fe80::/9 ff00::/8`);

export function isPrivate(address: string): boolean {
  return PRIVATE.check(address, familyOf(address));
}

export function isLoopback(hostname: string): boolean {
  return isIP(hostname) ? LOOPBACK.check(hostname, familyOf(hostname)) : /(?:^|\.)localhost$/.test(hostname);
}

/** A seed names its host at its own port, or at both of the usual two. */
const nameOf = ({ hostname, port }: Endpoint): string =>
  port === 80 || port === 443 ? hostname : `${hostname} ${port}`;

/** Keeps a crawl from private addresses that no seed named. */
export class AddressGuard {
  /** Whether each seed's host may be private. One that was public when first resolved may not turn private. */
  readonly #seeds: Map<string, boolean | 'unresolved'>;
  readonly #resolve: Resolver;

  constructor(seeds: readonly Endpoint[], resolve: Resolver = systemResolver) {
    this.#seeds = new Map(seeds.map((seed) => [nameOf(seed), 'unresolved']));
    this.#resolve = resolve;
  }

  /** The host's addresses, whatever they are. */
  async resolve(hostname: string): Promise<readonly string[]> {
    const addresses = isIP(hostname) ? [hostname] : await this.#resolve(hostname);
    if (addresses.length === 0) throw new Fault('dns', `No address was found for ${hostname}.`);
    return addresses;
  }

  /** The addresses that may be connected to. Throws a `private-address` fault if there are none. */
  async allowed(endpoint: Endpoint): Promise<readonly string[]> {
    const addresses = await this.resolve(endpoint.hostname);
    const name = nameOf(endpoint);
    if (this.#seeds.get(name) === 'unresolved') this.#seeds.set(name, addresses.some(isPrivate));
    const allowed = this.#seeds.get(name) ? addresses : addresses.filter((address) => !isPrivate(address));
    if (allowed.length === 0)
      throw new Fault('private-address', `${endpoint.hostname} is at a private address that no seed named.`);
    return allowed;
  }
}
