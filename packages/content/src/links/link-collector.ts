import { routeOf } from '@webtable/engine/web';
import { encodeQuery } from '../http/charsets.ts';
import { limits } from '../limits.ts';
import type { Link, Resource } from './outlinks.ts';
import type { RouteReader } from './routes.ts';
import { resolverFor, resolveUrl } from './urls.ts';

/** A link as the page spells it. */
export interface RawLink {
  readonly href: string;
  readonly kind: Link['kind'];
  readonly rel: string | undefined;
  text: string;
}

export interface RawResource {
  readonly href: string;
  readonly role: Resource['role'];
}

export function tidy(text: string, maxChars = Infinity): string {
  const tidied = text.trim().replace(/\s\s+|[^\S ]/g, ' ');
  return tidied.length > maxChars ? tidied.slice(0, maxChars).toWellFormed() : tidied;
}

/** The distinct words of a `rel`, or those of `among` that it has. Undefined if there are none. */
function relWords(rel: string, among?: readonly string[]): string[] | undefined {
  const own = tidy(rel, limits.anchorTextChars).toLowerCase().split(' ');
  const words = (among ?? [...new Set(own)]).filter((word) => word && own.includes(word));
  return words.length > 0 ? words : undefined;
}

/** Turns one page's references into distinct, absolute URLs, within the limits for a page. */
export class LinkCollector {
  readonly #page: string;
  readonly #ownRoute: string;
  readonly #routes: RouteReader | undefined;
  readonly #absolute: (reference: string) => string | undefined;
  readonly #clean: (url: string) => string;
  /** Empty for what leads nowhere. */
  readonly #resolved = new Map<string, string>();
  readonly #hasBase: boolean;
  #bytes = 0;

  /** Without `routes`, a link leads to the page without its fragment. */
  constructor(
    page: string,
    base: string | undefined,
    charset: string,
    clean: (url: string) => string,
    routes?: RouteReader,
  ) {
    this.#ownRoute = routeOf(page);
    this.#page = page.slice(0, page.length - this.#ownRoute.length);
    this.#routes = routes;
    const absolute = resolverFor((base !== undefined && resolveUrl(encodeQuery(base, charset), page)) || page);
    this.#absolute = charset === 'UTF-8' ? absolute : (reference) => absolute(encodeQuery(reference, charset));
    this.#clean = clean;
    this.#hasBase = base !== undefined;
  }

  /** As `resolve`, but the page itself counts too. */
  absolute(href: string): string | undefined {
    const url = this.#absolute(href);
    return url === this.#page ? url : url && this.#clean(url);
  }

  /** Whether a reference leads to the page itself. */
  isOwn(href: string): boolean {
    const fragment = href.indexOf('#');
    if (fragment === 0 && !this.#hasBase) return true;
    return this.absolute(fragment < 0 ? href : href.slice(0, fragment + 1)) === this.#page;
  }

  /** Undefined for the page itself, and for what is not a web page. */
  resolve(href: string): string | undefined {
    const fragment = href.indexOf('#');
    // The mark stays, so that a space before it is not taken for the end of the reference.
    const reference = fragment < 0 ? href : href.slice(0, fragment + 1);
    const route = fragment < 0 ? undefined : this.#routes?.(href);
    const name = route === undefined ? reference : `${reference}/${route}`;
    const known = this.#resolved.get(name);
    if (known !== undefined) return known || undefined;
    if (this.#resolved.size >= limits.linksPerPage || this.#bytes >= limits.linkBytesPerPage) return undefined;
    const absolute = this.#absolute(reference);
    const cleaned = absolute && this.#clean(absolute);
    const isHere = absolute === this.#page || cleaned === this.#page;
    // An anchor stays within the route that is shown.
    const isItself = isHere && (route ?? (fragment < 0 && href ? '' : this.#ownRoute)) === this.#ownRoute;
    const target = cleaned && !isItself ? (isHere ? this.#page : cleaned) + (route ?? '') : undefined;
    const url = target && target.length <= limits.urlBytes ? target : undefined;
    this.#bytes += url ? url.length + this.#page.length : 0;
    this.#resolved.set(name, url ?? '');
    return url;
  }

  /** Where each link leads. */
  targets(raw: readonly RawLink[]): (string | undefined)[] {
    return raw.map(({ href }) => this.resolve(href));
  }

  /** A link has the words of `rel` that all of the page's links to its target have. */
  links(raw: readonly RawLink[], targets = this.targets(raw)): Link[] {
    const links = new Map<string, { to: string; texts: string[]; kind: Link['kind']; rel: string[] | undefined }>();
    for (let index = 0; index < raw.length; index++) {
      const to = targets[index];
      if (!to) continue;
      const { kind, rel, text } = raw[index] as RawLink;
      let link = links.get(to);
      if (!link) {
        link = { to, texts: [], kind, rel: rel ? relWords(rel) : undefined };
        links.set(to, link);
      } else if (link.rel) link.rel = rel ? relWords(rel, link.rel) : undefined;
      const said = link.texts.length < limits.textsPerLink && tidy(text, limits.anchorTextChars);
      if (said && !link.texts.includes(said)) link.texts.push(said);
    }
    return [...links.values()];
  }

  resources(raw: readonly RawResource[]): Resource[] {
    const resources = new Map<string, Resource>();
    for (const { href, role } of raw) {
      const url = href.trim() && this.resolve(role === 'asset' ? href.replace(/#.*/s, '#') : href);
      if (url && !resources.has(url)) resources.set(url, { url, role });
    }
    return [...resources.values()];
  }
}
