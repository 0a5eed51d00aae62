export const searchStyles = `
.search-form :is(input, button) { min-height: 42px; padding-inline: 14px; font-size: 1rem; }
.search-form [name=under] { flex: 0 1 240px; min-width: 0; }
.examples { display: grid; gap: 8px; margin: 0 0 16px; }
.examples > div { display: flex; flex-wrap: wrap; gap: 0 16px; }
.examples dt { flex: 0 0 220px; }
.examples dd { margin: 0; color: var(--muted); }
.hits { margin: 0; padding: 0; list-style: none; }
.hit { display: grid; grid-template-columns: minmax(0, 1fr) 190px; gap: 8px 32px; padding: 14px 18px; }
.hit + .hit { border-top: 1px solid var(--line); }
.hit-text { max-width: 820px; }
.hit .title { font-size: 1rem; }
.hit p { margin: 6px 0 0; overflow-wrap: anywhere; }
.hit-times { display: grid; justify-items: start; align-content: start; gap: 2px; color: var(--muted); font-size: 0.8125rem; }
.hit-times summary { cursor: pointer; }
.hit-times details > div { display: grid; justify-items: start; gap: 2px; }
.hit-times a { color: inherit; }
.hit-times .vanished { color: var(--bad); }
.hit-times .hit-replay { color: var(--accent); font-weight: 550; }
.presence { width: 100%; height: 6px; margin: 8px 0 4px; border-radius: 3px; background: var(--line); fill: var(--accent); }
@media (max-width: 720px) {
  .search-form .grow { flex-basis: 100%; }
  .search-form [name=under] { flex: 1 1 120px; }
  .hit { grid-template-columns: minmax(0, 1fr); padding-inline: 12px; }
  .hit-times { display: flex; flex-wrap: wrap; gap: 2px 14px; }
  .presence { margin-top: 2px; }
}
`;
