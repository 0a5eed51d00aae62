import { METADATA_FIELDS, METADATA_LABELS, type Metadata, metadataValues } from '@webtable/content';
import { Badge } from './badges.tsx';

/** The rows of a `<dl class="facts">` for what a page tells search engines. A field that it does not set is left out. */
export function MetadataFacts({ metadata }: { metadata: Metadata | undefined }) {
  if (!metadata) return null;
  const rows = METADATA_FIELDS.map((field) => ({ field, values: metadataValues(metadata, field) }));
  return (
    <>
      {rows.map(
        ({ field, values }) =>
          values.length > 0 && (
            <>
              <dt>{METADATA_LABELS[field]}</dt>
              <dd>
                {field === 'noindex' && metadata.noindex && <Badge tone="bad">noindex</Badge>}
                {values.map((value) => (
                  <div dir="auto">{value}</div>
                ))}
              </dd>
            </>
          ),
      )}
    </>
  );
}
