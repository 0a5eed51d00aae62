export const changesStyles = `
.feed-filters { display: flex; flex-wrap: wrap; align-items: end; gap: 10px 24px; }
.feed-filters form { flex: 1 1 100%; align-items: end; }
.feed-filters .field { color: var(--muted); font-size: 0.75rem; }
.feed-filters input { width: 100%; font-size: 0.875rem; }
.feed-filters .moment { flex: 0 1 150px; }
.feed-filters .switch { margin-bottom: 1px; }

.feed > h2 { padding: 7px 18px; border-top: 1px solid var(--line); background: var(--sunken); color: var(--muted); font-size: 0.75rem; letter-spacing: 0; line-height: 1.5; }
.feed > h2:first-child { border-top: 0; }
.feed :is(ol, ul) { margin: 0; padding: 0; list-style: none; }
.entry { display: grid; grid-template-columns: 96px minmax(0, 1fr); gap: 6px 16px; padding: 14px 18px; border-top: 1px solid var(--line); }
.entry-time { display: grid; justify-items: start; align-content: start; gap: 2px; }
.entry-time time { padding-left: 7px; color: var(--muted); font-size: 0.75rem; font-variant-numeric: tabular-nums; }
.entry-body { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; align-content: start; max-width: 860px; }
.entry p { margin: 0; }
.entry .headline { color: var(--ink); font-weight: 550; overflow-wrap: anywhere; }
.entry .headline:hover { color: var(--accent); }
.entry-notes { display: flex; flex-wrap: wrap; gap: 2px 16px; color: var(--muted); font-size: 0.8125rem; }
.entry-notes:empty { display: none; }
.entry-notes > a { font-weight: 550; }
.reason { color: var(--ink); }
.fold { border-top: 1px solid var(--line); }
.fold:first-child { border-top: 0; }
.fold > summary { padding: 9px 18px; color: var(--muted); font-size: 0.8125rem; overflow-wrap: anywhere; outline-offset: -2px; }
.fold > summary:hover { color: var(--ink); }
.fold > summary b { font-weight: 600; }
.fold[open] { background: var(--sunken); }
.fold-rest { display: block; padding: 9px 18px; border-top: 1px solid var(--line); font-size: 0.8125rem; font-weight: 550; }
.outcome { color: var(--muted); font-size: 0.8125rem; overflow-wrap: anywhere; }
.passages { display: grid; gap: 8px; padding: 2px 0 2px 12px; border-left: 2px solid var(--line-strong); line-height: 1.6; }
.passages p { white-space: pre-line; overflow-wrap: anywhere; }
.sample { display: flex; flex-wrap: wrap; gap: 4px 6px; font-size: 0.8125rem; }
.sample li { min-width: 0; }
.sample:not(.lines) a { display: block; max-width: 260px; padding: 1px 8px; border: 1px solid var(--line); border-radius: 6px; color: var(--ink); overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.sample:not(.lines) a:hover { border-color: var(--accent); text-decoration: none; }
.sample:not(.lines) a.rest { border-color: transparent; color: var(--accent); }
.sample.lines { flex-direction: column; overflow-wrap: anywhere; }
@media (max-width: 720px) {
  .feed > h2, .entry, .fold > summary, .fold-rest { padding-inline: 12px; }
  .entry { grid-template-columns: minmax(0, 1fr); }
  .entry-time { display: flex; align-items: baseline; }
  .feed-filters input { font-size: 1rem; }
  .feed-filters .grow { flex-basis: 100%; }
  .feed-filters .moment { flex: 1 1 100px; }
}
`;
