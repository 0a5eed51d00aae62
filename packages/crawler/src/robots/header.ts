import { saysNofollow } from '@webtable/content';
import type { Headers } from '@webtable/content/http';

const DIRECTIVES_WITH_VALUES = /^(?:unavailable_after|max-snippet|max-image-preview|max-video-preview)$/;

/** Whether an `X-Robots-Tag` asks all agents, or one of these, not to follow the page's links. */
export function headerSaysNofollow(headers: Headers | undefined, agents: readonly string[]): boolean {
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
        return meant && saysNofollow(rest);
      });
  });
}
