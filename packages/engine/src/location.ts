// Where a database is: a directory, or the URL of a cluster. A URL's scheme names the driver that opens it.
import path from 'node:path';
import type { ClusterDriver } from './backend.ts';
import { invalid, systemCode, WebtableError } from './errors.ts';

const SCHEME = /^\s*[a-z][a-z\d+.-]+:\/\//i;
/** The start of a URL, even of one that was mistyped. The driver's name is the scheme up to any "+". */
const DRIVER_NAME = /^\s*([a-z][a-z\d.-]+)(\+[a-z\d]+)?:/i;

const registered = new Map<string, () => Promise<ClusterDriver>>();

/**
 * The location as it may be shown or logged: a full path, or a URL without its user, password and options.
 *
 * @example
 * showLocation('store://ada:secret@db.test/pages?tls=true'); // 'store://db.test/pages'
 */
export function showLocation(location: string): string {
  const [scheme] = SCHEME.exec(location) ?? [];
  if (scheme === undefined) return path.resolve(location);
  const rest = location.slice(scheme.length);
  // An "@" after a "?" may end a password or lie within an option's secret, so neither side is safe.
  if (/\?.*@/s.test(rest)) return `${scheme}…`;
  return scheme + rest.slice(rest.lastIndexOf('@') + 1).replace(/\?.*/s, '');
}

/**
 * Says how to load the driver for `name://` and `name+variant://` URLs. Without this call the driver is the package
 * `@webtable/NAME`, so only a bundled program needs it: a bundler cannot follow an import by a computed name.
 *
 * @example
 * registerDriver('store', () => import('@webtable/store'));
 */
export function registerDriver(name: string, load: () => Promise<ClusterDriver>): void {
  registered.set(name.toLowerCase(), load);
}

/** The driver for a cluster's URL, or undefined for a directory. Errors repeat only the scheme, never a password. */
export async function driverFor(location: string): Promise<ClusterDriver | undefined> {
  const [, given, variant = ''] = DRIVER_NAME.exec(location) ?? [];
  if (given === undefined) return undefined;
  const name = given.toLowerCase();
  const start = `${name}${variant.toLowerCase()}://`;
  let cause: unknown;
  const driver = await (registered.get(name)?.() ?? import(`@webtable/${name}`)).catch((error: unknown) => {
    if (systemCode(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    cause = error;
  });
  if (driver?.openBackend) {
    if (location.startsWith(start)) return driver;
    throw invalid(`A cluster's URL starts with exactly ${start}.`);
  }
  // A directory may have a colon in its name, as "backup-12:30" does.
  if (!/^[^:]*:\//.test(location)) return undefined;
  throw new WebtableError(
    'UNSUPPORTED',
    `No driver for ${start} URLs is installed. Name a directory or, if this is a cluster, install the package @webtable/${name}.`,
    { cause },
  );
}
