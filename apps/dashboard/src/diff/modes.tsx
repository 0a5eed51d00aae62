import type { LinkEdit } from '@webtable/content/diff';
import type { Version, VersionPair } from '@webtable/history';
import { Badge, DataTable, Empty, PageLink, Time } from '../components/index.ts';
import { replayHref } from '../components/links.ts';
import { diffPhrases, MarkedText } from './word-diff.tsx';

const TONES = { added: 'good', removed: 'bad', changed: 'info' } as const;

export function InlineDiff({ before = '', after = '' }: { before?: string; after?: string }) {
  return <MarkedText parts={diffPhrases(before, after)} />;
}

export function LinkEdits({ edits }: { edits: readonly LinkEdit[] }) {
  return (
    <DataTable
      stacked
      rows={edits}
      columns={[
        { label: 'Change', cell: ({ kind }) => <Badge tone={TONES[kind]}>{kind}</Badge> },
        {
          label: 'To',
          class: 'half',
          cell: ({ url, role }) => (role === 'link' ? <PageLink url={url} /> : <span class="clip">{url}</span>),
        },
        {
          label: 'Anchor text',
          class: 'half',
          cell: (edit) => (edit.role === 'link' ? <InlineDiff {...edit} /> : <Badge>{edit.role}</Badge>),
        },
      ]}
    />
  );
}

function Rendering({ url, version, label }: { url: string; version: Version | undefined; label: string }) {
  if (!version) return <Empty title="There is no earlier version" />;
  return (
    <div>
      <p>
        <b>{label}</b> <Time value={version.time} /> <a href={replayHref(url, version.time)}>Replay</a>
      </p>
      {version.location ? (
        <Empty title={`It redirected to ${version.location}`} />
      ) : (
        <iframe class="frame" title={label} src={replayHref(url, version.time, 'if_')} sandbox="allow-same-origin" />
      )}
    </div>
  );
}

export function Rendered({ url, from, to }: VersionPair & { url: string }) {
  return (
    <div class="rendered">
      <Rendering url={url} version={from} label="Before" />
      <Rendering url={url} version={to} label="After" />
    </div>
  );
}
