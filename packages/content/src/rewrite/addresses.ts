import { limits } from '../limits.ts';
import type { Reference } from '../links/references.ts';
import { resolveUrl } from '../links/urls.ts';

/** What a reference is for: to be followed, framed, applied as styles, or otherwise made part of the page. */
export type Purpose = 'link' | 'frame' | 'stylesheet' | 'asset';

/** Gives the address in the archive of an absolute, normalised URL. */
export type Locate = (url: string, purpose: Purpose) => string;

/** Turns one document's references into addresses in the archive. */
export class Addresses {
  readonly #url: string;
  readonly #locate: Locate;
  #base: string;
  #chars = 0;

  constructor(url: string, locate: Locate) {
    this.#url = url;
    this.#base = url;
    this.#locate = locate;
  }

  rebase(reference: string): void {
    this.#base = resolveUrl(reference, this.#url) ?? this.#url;
  }

  /** Undefined for what can have no place in a replay, such as a `javascript:` link. */
  of(reference: string, purpose: Purpose): string | undefined {
    const text = reference.trim();
    const embedded = purpose === 'asset' || purpose === 'stylesheet';
    if (embedded && /^(?:data:|#)/i.test(text)) return text;
    if ((!text && purpose !== 'link') || this.#chars > limits.addressChars) return undefined;
    const url = resolveUrl(text, this.#base);
    if (!url) return undefined;
    const fragment = text.includes('#') ? text.slice(text.indexOf('#')) : '';
    const address = url === this.#url && fragment && purpose !== 'frame' ? '' : this.#locate(url, purpose);
    this.#chars += url.length;
    return address + fragment;
  }
}

/** The text with each reference replaced, and the stretches between them passed through `between`. */
export function replaceReferences(
  text: string,
  references: Iterable<Reference>,
  replace: (reference: Reference) => string,
  between: (text: string) => string = (same) => same,
): string {
  let [result, at] = ['', 0];
  for (const reference of references) {
    result += between(text.slice(at, reference.start)) + replace(reference);
    at = reference.end;
  }
  return result + between(text.slice(at));
}
