import { invalid, quote } from '@webtable/content/input';

export interface Endpoint {
  /** An IPv6 address has no brackets. */
  readonly hostname: string;
  readonly port: number;
}

/** A part that is left out matches any host or port, or keeps the one that was asked for. */
export interface Route {
  readonly from: Partial<Endpoint>;
  readonly to: Partial<Endpoint>;
}

const ROUTE = /^(\[[^\]]*\]|[^:/]*):(\d*):(\[[^\]]*\]|[^:/]*):(\d*)$/;

export function endpointOf({ hostname, port, protocol }: Pick<URL, 'hostname' | 'port' | 'protocol'>): Endpoint {
  return { hostname: hostname.replace(/^\[|\]$/g, ''), port: Number(port) || (protocol === 'https:' ? 443 : 80) };
}

export function parseRoute(text: string): Route {
  const [all, ...parts] = ROUTE.exec(text.trim()) ?? [];
  const [from, to] = [0, 2].map((at) => {
    const [host, port] = parts.slice(at);
    const url = all ? URL.parse(`http://${host || 'any'}:${port}`) : null;
    if (!url || port === '0') throw invalid(`${quote(text)} is not HOST:PORT:TOHOST:TOPORT, such as ::127.0.0.1:8080.`);
    const endpoint = endpointOf(url);
    return { hostname: host ? endpoint.hostname : undefined, port: port ? endpoint.port : undefined };
  }) as [Partial<Endpoint>, Partial<Endpoint>];
  return { from, to };
}

/** Where the first matching route sends a request. */
export function routeFor(routes: readonly Route[], { hostname, port }: Endpoint): Partial<Endpoint> | undefined {
  return routes.find(({ from }) => (from.hostname ?? hostname) === hostname && (from.port ?? port) === port)?.to;
}
