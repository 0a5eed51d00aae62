/** Pointing at a node of the picture leaves only its own links in view. */
const focusing = Array.from({ length: 16 }, (_, n) => `.picture:has(.node.n${n}:hover) .edge:not(.n${n})`).join();

export const siteStyles = `
.stats a { color: inherit; }
.data .wide { min-width: 12rem; }
@media (min-width: 1001px) { .side-first { grid-template-columns: minmax(0, 400px) minmax(0, 1fr); } }
.shares { display: grid; grid-template-columns: minmax(0, 1fr) 84px auto; gap: 10px 12px; }
.shares a { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; color: var(--ink); }
.shares b { font-weight: 550; font-variant-numeric: tabular-nums; text-align: right; }

.within { --flow: var(--accent); }
.outgoing { --flow: var(--info); }
.incoming { --flow: var(--moved); }
.key::before { content: ""; display: inline-block; width: 14px; height: 3px; margin: 0 6px 3px 0; border-radius: 2px; background: var(--flow); }
.picture { position: relative; overflow-x: auto; outline-offset: -2px; background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 16px 16px; }
.picture svg { display: block; width: 100%; margin: 0 auto; font-size: 12px; }
.picture marker { fill: var(--flow); }
.edge { fill: none; stroke: var(--flow); }
.edge:hover, .picture:has(.node:hover) .edge { stroke-opacity: 0.8; }
${focusing} { visibility: hidden; }
.node rect { fill: var(--surface); stroke: var(--line-strong); }
.node.section rect { fill: var(--accent-tint); stroke: var(--accent); }
.node text { fill: var(--ink); font-weight: 600; }
.node .note { fill: var(--muted); font-size: 10.5px; font-weight: 400; }

.tree { padding: 10px 18px; }
.tree :is(.leaf, summary) { display: flex; align-items: center; gap: 8px; min-height: 30px; padding-inline: 6px; border-radius: 6px; }
.tree :is(.leaf, summary):hover { background: var(--sunken); }
.tree .icon { color: var(--muted); }
.tree summary .icon { color: var(--accent); fill: var(--accent-tint); }
.tree b { font-weight: 580; }
.tree .count { padding: 0 7px; border-radius: 9px; background: var(--accent-tint); font-size: 0.75rem; }
.tree summary::after { content: ""; flex: none; width: 6px; height: 6px; border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.tree details[open] > summary::after { rotate: 45deg; translate: 0 -2px; }
.tree details > :not(summary) { margin-left: 14px; padding-left: 12px; border-left: 1px solid var(--line); border-radius: 0; }
.linked-from { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; }
.linked-from q, .linked-from .quiet { font-size: 0.8125rem; }
.linked-from .label { display: none; color: var(--muted); font-size: 0.75rem; }
.broken-target { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; }
.broken-target a { color: var(--ink); font-weight: 600; }
.broken-target small { color: var(--muted); font-size: 0.8125rem; }
.broken-target, .wrapped { white-space: normal; overflow-wrap: anywhere; }
.page-metadata { padding: 10px 18px; }
.page-metadata summary { display: list-item; list-style: revert; cursor: pointer; }
.page-metadata .facts { margin: 10px 0 4px; }
code.flag { white-space: nowrap; }
.site-ports { display: flex; overflow-x: auto; }
.compare-form label { display: flex; flex: 1 1 260px; align-items: center; gap: 8px; white-space: nowrap; }
.compare-form label > span { min-width: 5.6em; }
.compare-form input { flex: 1; min-width: 0; }
.hops { margin: 0; padding: 0; list-style: none; }
.hops li { display: flex; align-items: center; gap: 8px; min-height: 26px; }
.hops li + li::before { content: ""; flex: none; width: 12px; height: 9px; margin: -8px 0 0 6px; border: solid var(--line-strong); border-width: 0 0 1.5px 1.5px; border-radius: 0 0 0 4px; }
@media (max-width: 720px) {
  .tree { padding-inline: 6px; }
  .linked-from { margin-top: 2px; padding-left: 10px; border-left: 2px solid var(--line-strong); font-size: 0.875rem; }
  .linked-from .label { display: block; }
}
`;
