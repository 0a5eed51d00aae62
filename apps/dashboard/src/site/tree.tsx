import { parseAddress } from '@webtable/content/input';
import { rowKey } from '@webtable/engine/web';
import { folderEntries, type SiteRow, type TreeEntry } from '@webtable/history/reports';
import { Card, Empty, formatCount, Icon, Link, OutcomeBadge, Pager } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { limits } from '../limits.ts';
import { integer, optional, text } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

/** How many of an inner folder's entries are shown before it has to be opened by itself. */
const PREVIEW_ENTRIES = 12;

interface Branch extends TreeEntry {
  /** The first entries of a folder, if there was room for them, and whether it has more. */
  entries?: Branch[];
  more?: boolean;
}

function take(entries: Iterable<TreeEntry>, count: number): { taken: Branch[]; next?: TreeEntry } {
  const taken: Branch[] = [];
  for (const entry of entries) {
    if (taken.length === count) return { taken, next: entry };
    taken.push(entry);
  }
  return { taken };
}

/** Fills in folders level by level, until the room is used up. */
function unfold(rows: readonly SiteRow[], top: readonly Branch[]): void {
  const queue = [...top];
  for (const branch of queue) {
    if (branch.urls === undefined || queue.length - top.length >= limits.treeEntries) continue;
    const { taken, next } = take(folderEntries(rows, branch.key), PREVIEW_ENTRIES);
    Object.assign(branch, { entries: taken, more: next !== undefined });
    queue.push(...taken);
  }
}

function Branches({ host, branches, open }: { host: string; branches: readonly Branch[]; open: boolean }) {
  const foldersFirst = branches.toSorted((a, b) => Math.sign(b.urls ?? 0) - Math.sign(a.urls ?? 0));
  return (
    <>
      {foldersFirst.map(({ name, url, urls, outcome, entries, more }) => {
        if (urls === undefined)
          return (
            <div class="leaf">
              <Icon name="page" />
              <Link to={pageHref(url)} class="clip">
                {name || '(the folder’s own page)'}
              </Link>
              {outcome !== '200' && <OutcomeBadge outcome={outcome} />}
            </div>
          );
        const inside = href('/site/tree', { host, folder: url });
        const count = <span class="count">{formatCount(urls)}</span>;
        return entries ? (
          <details open={open}>
            <summary>
              <Icon name="folder" />
              <b class="clip">{name}</b>
              {count}
            </summary>
            <Branches host={host} branches={entries} open={false} />
            {more && (
              <div class="leaf">
                <Link to={inside}>All of {name}</Link>
              </div>
            )}
          </details>
        ) : (
          <div class="leaf">
            <Icon name="folder" />
            <Link to={inside} class="clip">
              <b>{name}</b>
            </Link>
            {count}
          </div>
        );
      })}
    </>
  );
}

const folderParam = optional((value) => new URL('.', parseAddress(value).url).href);

export const siteTree = siteScreen({
  path: '/site/tree',
  name: 'Tree',
  params: {
    folder: folderParam,
    cursor: text,
    limit: integer(1, limits.maxListItems, 100),
  },
  load({ rows }, _, { folder, cursor, limit }) {
    const [only, second] = folderEntries(rows, '');
    const root = folder ?? (second ? undefined : only?.url);
    const { taken, next } = take(folderEntries(rows, root ? rowKey(root) : '', cursor), limit);
    unfold(rows, taken);
    return { folder: root, items: taken, cursor: next?.key };
  },
  render({ folder, items, cursor }, { host }, params) {
    const parent = folder && new URL('..', folder).href;
    const up = params.folder && href('/site/tree', { host, folder: parent === folder ? undefined : parent });
    return (
      <Card title={folder ?? host} aside={up && <Link to={up}>Up a folder</Link>} flush>
        {items.length > 0 ? (
          <div class="tree">
            <Branches host={host} branches={items} open={items.filter(({ urls }) => urls).length <= 6} />
          </div>
        ) : (
          <Empty title="This folder is empty" />
        )}
        <Pager cursor={cursor} />
      </Card>
    );
  },
});
