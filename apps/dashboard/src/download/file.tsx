// A diff as a page that needs nothing else: it has no script, loads nothing, and has no link to the dashboard.
import type { LinkEdit } from '@webtable/content/diff';
import { formatTime, type Version } from '@webtable/history';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { Card, capitalised, formatCount, Heading, Notice, shortUrl, Time, WeightBadge } from '../components/index.ts';
import { InlineDiff } from '../diff/modes.tsx';
import { diffStyles } from '../diff/styles.ts';
import { WordDiff } from '../diff/word-diff.tsx';
import { ScreenshotSlider, screenshotStyles } from '../screenshots/index.ts';
import { base } from '../styles/base.ts';
import { components } from '../styles/components.ts';
import type { DiffContents, EmbeddedImage, LineDiff, Side } from './contents.ts';

export const FILE_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const OWN_STYLES = `
.listing { width: 100%; border-collapse: collapse; table-layout: fixed; }
.listing :is(th, td) { padding: 7px 18px; border-top: 1px solid var(--line); text-align: left; vertical-align: top; white-space: normal; overflow-wrap: anywhere; }
.listing thead th { border-top: 0; }
.listing tr > :first-child { width: 11em; }
.nothing { padding: 14px 18px; color: var(--muted); }
@media (max-width: 720px) { .listing :is(th, td) { padding-inline: 8px; } .listing tr > :first-child { width: 7.5em; } }
@media print { .screenshot-window { max-height: none; } main { print-color-adjust: exact; } }
`;
const STYLES = [base, components, diffStyles, screenshotStyles, OWN_STYLES].join('');

const code = (text: string | undefined): Child => text && <code>{text}</code>;

const FACTS: Readonly<Record<string, (version: Version) => Child>> = {
  Captured: ({ time }) => formatTime(time),
  Status: ({ status }) => String(status),
  'Redirect to': ({ location }) => location,
  Title: ({ title }) => title && <bdi>{title}</bdi>,
  Type: ({ type }) => type,
  Bytes: ({ size }) => formatCount(size),
  Digest: ({ digest }) => code(digest),
  'WARC digest': ({ sha1 }) => code(`sha1:${sha1}`),
  'Drawn page’s digest': ({ drawn }) => code(drawn),
};

function Listing({ labels, rows }: { labels: readonly string[]; rows: readonly (readonly Child[])[] }) {
  return (
    <table class="listing">
      <thead>
        <tr>
          {labels.map((label) => (
            <th scope="col">{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr>
            <th scope="row">{name}</th>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Facts({ before, after, screenshots }: DiffContents) {
  const sides: Side[] = [before, after];
  const rows = [
    ['URL', ...sides.map(({ url, version }) => (version ? url : 'There is no earlier version.'))],
    ...Object.entries(FACTS).map(([name, read]) => [name, ...sides.map(({ version }) => version && read(version))]),
    ['Screenshot’s digest', code(screenshots?.before?.digest), code(screenshots?.after?.digest)],
  ];
  return (
    <Card flush>
      <Listing
        labels={before.url === after.url ? ['Version', 'Before', 'After'] : ['Page', 'First', 'Second']}
        rows={rows.filter(([, ...cells]) => cells.some(Boolean))}
      />
    </Card>
  );
}

function Lines({ name, rows, isSource, layout }: LineDiff & { layout: 'inline' | 'split' }) {
  return (
    <Card title={name} flush>
      {rows.every(({ kind }) => kind === 'same' || kind === 'gap') && <p class="nothing">Nothing differs.</p>}
      <WordDiff rows={rows} layout={layout} code={isSource} />
    </Card>
  );
}

function Links({ edits }: { edits: readonly LinkEdit[] }) {
  const rows = edits.map((edit) => [
    capitalised(edit.kind),
    edit.url,
    edit.role === 'link' ? <InlineDiff {...edit} /> : `(${edit.role})`,
  ]);
  return (
    <Card title="Links" flush>
      {rows.length > 0 ? (
        <Listing labels={['Change', 'To', 'Anchor text']} rows={rows} />
      ) : (
        <p class="nothing">No link differs.</p>
      )}
    </Card>
  );
}

function Picture({ label, image: { time, src } }: { label: string; image: EmbeddedImage }) {
  return (
    <div>
      <p>
        <b>{label}</b> <Time value={time} />
      </p>
      {src ? (
        <img src={src} alt={`${label} it was replaced`} />
      ) : (
        <div class="nothing">It is no longer kept, or is too large for this file.</div>
      )}
    </div>
  );
}

export function diffFile(contents: DiffContents, layout: 'inline' | 'split'): string {
  const { before, after, weighed, notes, parts, links, screenshots, images = [] } = contents;
  const title = `Diff of ${[...new Set([before.url, after.url])].map(shortUrl).join(' and ')}`;
  return String(
    <>
      {raw('<!doctype html>')}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content={FILE_POLICY} />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{title}</title>
          <style>{raw(STYLES)}</style>
        </head>
        <body>
          <main class="stack">
            <Heading
              title={title}
              below={`Saved from Webtable at ${formatTime(Date.now() * 1000)}. Times are in UTC.`}
            />
            <Facts {...contents} />
            {weighed && (
              <section class="card weighing">
                <p>
                  <WeightBadge {...weighed} /> {capitalised(weighed.reason)}
                </p>
              </section>
            )}
            {notes.map((note) => (
              <Notice tone="warn">{note}</Notice>
            ))}
            {images.map((image) => (
              <Card title={`Replaced image: ${image.url}`} flush>
                <div class="rendered">
                  <Picture label="Before" image={image.before} />
                  <Picture label="After" image={image.after} />
                </div>
              </Card>
            ))}
            {parts.map((part) => (
              <Lines {...part} layout={layout} />
            ))}
            {links && <Links edits={links} />}
            {screenshots && (
              <Card title="Screenshots" flush>
                <ScreenshotSlider screenshots={screenshots} script={false} />
              </Card>
            )}
          </main>
        </body>
      </html>
    </>,
  );
}
