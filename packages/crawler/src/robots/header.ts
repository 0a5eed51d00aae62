import { type Headers, headerHasDirective } from '@webtable/content/http';

/** Whether an `X-Robots-Tag` asks all agents, or one of these, not to follow the page's links. */
export function headerSaysNofollow(headers: Headers | undefined, agents: readonly string[]): boolean {
  return headerHasDirective(headers, 'nofollow', agents);
}
