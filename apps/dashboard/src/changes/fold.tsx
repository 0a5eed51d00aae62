import type { Feed } from '@webtable/history';
import type { Child } from 'hono/jsx';
import { formatCount, formatDate, Link, plural } from '../components/index.ts';

export type Fold = NonNullable<Feed['folds']>[number];

const REASONS_NAMED = 3;

function daysOf({ oldest, newest }: Fold): string {
  return [...new Set([oldest, newest].map(formatDate))].join(' to ');
}

/** Minor entries behind a line that counts them and gives their reasons. `all` leads to the list of them. */
export function Folded({ fold, all, children }: { fold: Fold; all: string; children: Child }) {
  const { count, more, reasons, items } = fold;
  const named = reasons
    .slice(0, REASONS_NAMED)
    .map((each) => (reasons.length > 1 ? `${each.reason} (${formatCount(each.count)})` : each.reason));
  if (reasons.length > named.length) named.push(plural(reasons.length - named.length, 'other reason'));
  return (
    <details class="fold">
      <summary>
        <b>
          {more && 'Over '}
          {plural(count, 'minor change')}
        </b>
        , {daysOf(fold)}: {named.join(' · ')}
      </summary>
      {children}
      {(more || count > items.length) && (
        <Link to={all} class="fold-rest">
          See all {more ? 'of them' : formatCount(count)}
        </Link>
      )}
    </details>
  );
}
