import { parseAddress } from '@webtable/content/input';
import { pageKey } from '@webtable/engine/web';
import { folderEntries, type SiteRow, type TreeEntry } from '@webtable/history/reports';
import { Card, Empty, formatCount, Icon, Link, OutcomeBadge, Pager, plural, readableUrl } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { limits } from '../limits.ts';
import { integer, optional, text } from '../shell/params.ts';
import { siteScreen } from './frame.tsx';

/** How many of an inner folder's subfolders and pages are shown before it has to be opened by itself. */
const PREVIEW_FOLDERS = 100;
const PREVIEW_PAGES = 12;

interface Branch extends TreeEntry {
  /** The first entries of a folder, if there was room for them, and whether it has more. */
  entries?: Branch[];
  more?: boolean;
  /** How many subfolders and pages are not among `entries`. */
  hidden?: { readonly folders: number; readonly pages: number };
}

const isFolder = ({ urls }: TreeEntry): boolean => urls !== undefined;

/** In the order of keys, a folder's subfolders would be scattered among its pages, so they are kept apart. */
function contentsOf(rows: readonly SiteRow[], folder: string): { folders: Branch[]; pages: Branch[] } {
  const entries = [...folderEntries(rows, folder)];
  return { folders: entries.filter(isFolder), pages: entries.filter((entry) => !isFolder(entry)) };
}

/** The subfolders and then the pages, from the entry whose key is the cursor. */
function entriesFrom(rows: readonly SiteRow[], folder: string, cursor = ''): Branch[] {
  const { folders, pages } = contentsOf(rows, folder);
  const isDue = ({ key }: TreeEntry): boolean => key >= cursor;
  return pages.some(({ key }) => key === cursor) ? pages.filter(isDue) : [...folders.filter(isDue), ...pages];
}

/** Fills in folders level by level, until the room is used up. */
function unfold(rows: readonly SiteRow[], top: readonly Branch[]): void {
  const queue = [...top];
  for (const branch of queue) {
    if (!isFolder(branch) || queue.length - top.length >= limits.treeEntries) continue;
    const { folders, pages } = contentsOf(rows, branch.key);
    branch.entries = [...folders.splice(0, PREVIEW_FOLDERS), ...pages.splice(0, PREVIEW_PAGES)];
    branch.more = folders.length + pages.length > 0;
    if (branch.more) branch.hidden = { folders: folders.length, pages: pages.length };
    queue.push(...branch.entries);
  }
}

function describeHidden({ folders, pages }: NonNullable<Branch['hidden']>): string {
  return [folders > 0 && plural(folders, 'more folder'), pages > 0 && plural(pages, 'more page')]
    .filter(Boolean)
    .join(' and ');
}

function Branches({ host, branches, open }: { host: string; branches: readonly Branch[]; open: boolean }) {
  return (
    <>
      {branches.map(({ name: stored, url, urls, outcome, entries, hidden }) => {
        const name = readableUrl(stored);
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
            {hidden && (
              <div class="leaf">
                <Link to={inside}>All of {name}</Link>
                <span class="muted">{describeHidden(hidden)}</span>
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
    const entries = entriesFrom(rows, root ? pageKey(root) : '', cursor);
    const items = entries.slice(0, limit);
    unfold(rows, items);
    return { folder: root, items, cursor: entries[limit]?.key };
  },
  render({ folder, items, cursor }, { host }, params) {
    const parent = folder && new URL('..', folder).href;
    const up = params.folder && href('/site/tree', { host, folder: parent === folder ? undefined : parent });
    return (
      <Card title={readableUrl(folder ?? host)} aside={up && <Link to={up}>Up a folder</Link>} flush>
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
