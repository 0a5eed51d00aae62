import { METADATA_FIELDS, METADATA_LABELS, type Metadata, metadataValues } from '@webtable/content';
import { Badge } from '../components/index.ts';

/** What a page tells search engines. It is folded, and what would keep the page out of them shows on the fold. */
export function PageMetadata({ url, metadata }: { url: string; metadata: Metadata | undefined }) {
  const { noindex, canonical, description, hreflang } = metadata ?? {};
  if (!noindex && !canonical && !description && !hreflang) return null;
  const rows = METADATA_FIELDS.map((field) => ({ field, values: metadataValues(metadata, field) }));
  return (
    <details class="card page-metadata">
      <summary>
        What it tells search engines {noindex && <Badge tone="bad">noindex</Badge>}{' '}
        {canonical && canonical !== url && <Badge tone="warn">another URL is canonical</Badge>}
      </summary>
      <dl class="facts">
        {rows
          .filter(({ values }) => values.length > 0)
          .map(({ field, values }) => (
            <>
              <dt>{METADATA_LABELS[field]}</dt>
              <dd>
                {values.map((value) => (
                  <div dir="auto">{value}</div>
                ))}
              </dd>
            </>
          ))}
      </dl>
    </details>
  );
}
