import type { Outlinks } from '../links/outlinks.ts';
import { tokenRemover } from '../links/tokens.ts';
import type { Rules } from '../rules.ts';

export interface LinkEdit {
  readonly kind: 'removed' | 'added' | 'changed';
  readonly url: string;
  /** A `link`, or one of the page's resources: `asset`, `frame` or `refresh`. */
  readonly role: string;
  /** The anchor text, with any `rel` words in brackets. */
  readonly before?: string;
  readonly after?: string;
}

interface Target extends Pick<LinkEdit, 'url' | 'role'> {
  readonly text: string;
}

function targetsIn({ links, resources }: Outlinks): Target[] {
  return [
    ...links.map(({ to, texts, rel }) => ({
      url: to,
      role: 'link',
      text: texts.join(' | ') + (rel?.length ? ` [${rel.join(' ')}]` : ''),
    })),
    ...resources.map(({ url, role }) => ({ url, role, text: '' })),
  ];
}

/** How two sets of links and resources differ. URLs that differ only by a token or a cache-buster count as one. */
export function diffOutlinks(from: Outlinks, to: Outlinks, rules: Rules): LinkEdit[] {
  const withoutTokens = tokenRemover(rules);
  const byName = (outlinks: Outlinks): Map<string, Target> =>
    new Map(targetsIn(outlinks).map((each) => [`${each.role} ${withoutTokens(each.url, each.role !== 'link')}`, each]));
  const [old, now] = [byName(from), byName(to)];
  return [...new Map([...old, ...now])].flatMap(([name, { url, role }]) => {
    const [before, after] = [old.get(name)?.text, now.get(name)?.text];
    const kind = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
    return before === after ? [] : [{ kind, url, role, before, after }];
  });
}
