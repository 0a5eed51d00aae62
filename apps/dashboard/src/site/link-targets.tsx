// The parts that the lists of broken links, removed pages and redirects share.
import type { RedirectChain, SiteReport } from '@webtable/history/reports';
import type { LinkingPage, LinkTarget, LinkTargetList, ReportScope } from '@webtable/service/views';
import { formatCount, Link, OutcomeBadge, PageLink, Url } from '../components/index.ts';
import { pageHref } from '../components/links.ts';
import { limits } from '../limits.ts';

/** Adds the first few pages that link to each item, under the name that the JSON API gives them. */
export async function withLinkingPages<Item extends LinkTarget>(
  list: LinkTargetList<Item>,
  report: SiteReport,
  site: ReportScope,
  paging: { cursor?: string; limit: number },
) {
  const { items, cursor } = await list.page(report, site, paging);
  const add = async (item: Item) => ({ ...item, carriers: await list.linkedFrom(item, site, limits.linkingPages) });
  return { items: await Promise.all(items.map(add)), cursor };
}

interface LinkedFromProps {
  readonly links: number;
  readonly carriers: readonly LinkingPage[];
  /** Shown on a phone, where the column has no heading. */
  readonly label: string;
  /** Where all of them are listed. */
  readonly all: string;
}

export function LinkedFrom({ links, carriers: pages, label, all }: LinkedFromProps) {
  return (
    <div class="linked-from">
      <span class="label">{label}</span>
      {pages.map(({ from, text }) => (
        <div>
          <PageLink url={from} />
          {text && (
            <q class="clip muted" dir="auto">
              {text}
            </q>
          )}
        </div>
      ))}
      {links > pages.length && (
        <Link to={all} class="quiet">
          and {formatCount(links - pages.length)} more
        </Link>
      )}
    </div>
  );
}

export function Hops({ hops }: Pick<RedirectChain, 'hops'>) {
  return (
    <ol class="hops">
      {hops.map(({ url, outcome }) => (
        <li>
          {outcome ? (
            <Link to={pageHref(url)} class="clip" title={url}>
              <Url url={url} full />
            </Link>
          ) : (
            <span class="clip">
              <Url url={url} full />
            </span>
          )}
          <OutcomeBadge outcome={outcome} />
        </li>
      ))}
    </ol>
  );
}
