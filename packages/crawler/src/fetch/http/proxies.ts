// Reads the proxy variables as curl does.
import { BlockList, isIP } from 'node:net';
import { unescape as unescapeUrl } from 'node:querystring';
import { domainToASCII } from 'node:url';
import { Fault } from '../faults.ts';
import { familyOf } from './addresses.ts';
import { type Endpoint, endpointOf } from './connect-to.ts';

const SCHEMES = ['http', 'https', 'socks4', 'socks4a', 'socks5', 'socks5h'] as const;

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ProxyServer extends Endpoint {
  readonly scheme: (typeof SCHEMES)[number];
  readonly username: string;
  readonly password: string;
  /** How a message starts that is about it. It has no password. */
  readonly name: string;
}

/** A variable in lower case wins over its twin in upper case, and an empty one counts as unset. */
function firstSet(env: Environment, ...names: string[]): { variable: string; value: string } | undefined {
  return names
    .flatMap((name) => [name, name.toUpperCase()])
    .map((variable) => ({ variable, value: env[variable]?.trim() ?? '' }))
    .find(({ value }) => value);
}

function inBlock(address: string, block: string): boolean {
  const [, start = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(block) ?? [];
  const most = isIP(address) === 6 ? 128 : 32;
  if (isIP(start) !== isIP(address) || Number(bits) > most) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(bits ?? most), familyOf(start));
  return list.check(address, familyOf(address));
}

/** Whether an entry of `NO_PROXY` takes in an endpoint. */
function covers(entry: string, { hostname, port }: Endpoint): boolean {
  const [, host = entry, onlyPort] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  if (host === '*') return true;
  if (isIP(hostname)) return inBlock(hostname, host);
  const domain = domainToASCII(host.replace(/^\*?\.?|\.$/g, ''));
  return domain !== '' && `.${hostname.replace(/\.$/, '')}`.endsWith(`.${domain}`);
}

function parseProxy(variable: string, value: string): ProxyServer {
  const [, typed, rest = value] = /^([a-z][a-z\d]*):\/\/(.*)/i.exec(value) ?? [];
  const named = (typed ?? 'http').toLowerCase();
  const scheme = SCHEMES.find((each) => each === (named === 'socks' ? 'socks5h' : named));
  // A URL of a scheme that has no usual port keeps whichever it is given.
  const url = URL.parse(`proxy://${rest}`);
  const hostname = url && URL.parse(`http://${url.hostname}`)?.hostname;
  // A password with a "/", "?" or "#" in it would otherwise be read as a port, and shown.
  if (!scheme || !url || !hostname || `${url.pathname}${url.search}${url.hash}`.includes('@'))
    throw new Fault(
      'local-fault',
      `The variable ${variable} does not name a proxy. Write HOST:PORT or a URL, with any password percent-encoded. The schemes are ${SCHEMES.join(', ')}.`,
    );
  const port = url.port || (scheme === 'https' ? '443' : typed && scheme === 'http' ? '80' : '1080');
  return {
    ...endpointOf({ hostname, port, protocol: '' }),
    scheme,
    username: unescapeUrl(url.username),
    password: unescapeUrl(url.password),
    name: `The proxy ${hostname}:${port} in ${variable}`,
  };
}

/** The proxy that the environment names for a URL. Throws a local fault if its variable cannot be read. */
export function proxyFor(url: URL, env: Environment = process.env): ProxyServer | undefined {
  const set = firstSet(env, `${url.protocol.slice(0, -1)}_proxy`, 'all_proxy');
  if (!set) return undefined;
  const passedBy = firstSet(env, 'no_proxy')?.value.split(/[\s,]+/) ?? [];
  return passedBy.some((entry) => covers(entry, endpointOf(url))) ? undefined : parseProxy(set.variable, set.value);
}

/** The header that logs in to an HTTP proxy. */
export function loginOf({ username, password }: ProxyServer): Record<string, string> {
  if (!username && !password) return {};
  return { 'proxy-authorization': `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` };
}

/** The proxy turned a request down, so nothing was learnt of the site. */
export function refusal({ name, username }: ProxyServer, reason: 'login' | { readonly said: string }): Fault {
  if (reason !== 'login')
    return new Fault('local-fault', `${name} refused the request (${reason.said}). Check its rules, or use NO_PROXY.`);
  const problem = username ? 'refused the user name and password' : 'wants a user name and password';
  return new Fault('local-fault', `${name} ${problem}. Give them as USER:PASSWORD@HOST:PORT.`);
}

/** What is at the proxy's address is not the kind of proxy that its scheme says. */
export function wrongKind({ name, scheme }: ProxyServer): Fault {
  const kind = scheme.startsWith('http') ? 'an HTTP' : 'a SOCKS';
  return new Fault('local-fault', `${name} does not answer as ${kind} proxy. Check its scheme and port.`);
}
