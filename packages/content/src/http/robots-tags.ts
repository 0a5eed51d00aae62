// The directives of robots meta tags and of the X-Robots-Tag header.
import type { Headers } from './headers.ts';

export type RobotsDirective = 'noindex' | 'nofollow';

/** A directive for one of these counts as one for search engines. */
export const SEARCH_ENGINES: readonly string[] = ['googlebot', 'bingbot'];

const DIRECTIVES_WITH_VALUES = /^(?:unavailable_after|max-snippet|max-image-preview|max-video-preview)$/;

/** Whether a list of directives has this one, or `none`, which stands for both. */
export function hasDirective(directives: string, wanted: RobotsDirective): boolean {
  return directives
    .toLowerCase()
    .split(',')
    .some((part) => part.trim() === 'none' || part.split(/\s+/).includes(wanted));
}

/** Whether an `X-Robots-Tag` gives a directive to all agents, or to one of these. */
export function headerHasDirective(
  headers: Headers | undefined,
  wanted: RobotsDirective,
  agents: readonly string[],
): boolean {
  return (headers ?? []).some(([name, value]) => {
    if (name !== 'x-robots-tag') return false;
    let meant = true;
    return value
      .toLowerCase()
      .split(',')
      .some((part) => {
        const [, label, rest = part] = /^\s*([\w-]+)\s*:(.*)/.exec(part) ?? [];
        if (label && DIRECTIVES_WITH_VALUES.test(label)) return false;
        if (label) meant = agents.includes(label);
        return meant && hasDirective(rest, wanted);
      });
  });
}

export const hasNoindexHeader = (headers: Headers | undefined): boolean =>
  headerHasDirective(headers, 'noindex', SEARCH_ENGINES);
