import type { Change } from '@webtable/history';
import { Link } from './navigation.tsx';
import { Notice } from './panels.tsx';

/** `changes` leads to the list of every change, which has each as soon as it is found. */
export function PendingNotice({ changes }: { changes?: string }) {
  return (
    <Notice tone="warn">
      The latest changes are not here yet. They come when the crawl ends or, if none is running, with{' '}
      <code>webtable reindex --pending</code>. {changes && <Link to={changes}>List them page by page</Link>}
    </Notice>
  );
}

/** Changes that an earlier release stored have no weight. */
export function UnweighedNotice({ changes }: { changes: readonly Pick<Change, 'unweighed'>[] }) {
  if (!changes.some(({ unweighed }) => unweighed)) return null;
  return (
    <Notice tone="warn">
      Changes that are not weighed yet count as major. <code>webtable reindex</code> weighs them.
    </Notice>
  );
}
