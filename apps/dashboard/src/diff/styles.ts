export const diffStyles = `
.chooser select { font-weight: 550; }
.chooser .from { border-left: 4px solid var(--bad); }
.chooser .to { border-left: 4px solid var(--good); }
.tally { color: var(--tone); }
.metadata-changes { margin: 0; overflow-wrap: anywhere; padding: 12px 18px; border-bottom: 1px solid var(--line); }
.weighing { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding: 12px 18px; }
.weighing p { max-width: 105ch; margin: 0; overflow-wrap: anywhere; }
.weighing .badge { margin-right: 4px; }
.weighing .passages { font-size: 0.9375rem; }
.weighing .ignore { display: inline-block; margin-inline-start: 12px; color: var(--muted); font-size: 0.75rem; }
.weighing .ignore:hover { color: var(--accent); }
.weighing .muted { font-size: 0.8125rem; }
.diff { display: grid; grid-template-columns: minmax(0, 1fr); font-size: 0.9375rem; line-height: 1.65; }
.diff.split { grid-template-columns: repeat(2, minmax(0, 1fr)); }
.diff-line { display: grid; grid-template-columns: 40px minmax(0, 1fr); padding: 6px 18px 6px 0; overflow-wrap: anywhere; box-shadow: inset 3px 0 var(--edge, transparent); }
.diff-line::before { content: var(--sign, ""); color: var(--edge, var(--muted)); font-weight: 600; text-align: center; }
.diff-line > div { max-width: 105ch; }
.diff-line .ignore { grid-column: 2; justify-self: end; color: var(--muted); font-size: 0.75rem; white-space: nowrap; }
.diff-line .ignore:hover { color: var(--accent); }
@media (min-width: 721px) {
  .inline:has(.ignore) .diff-line { grid-template-columns: 40px minmax(0, 1fr) 160px; align-items: baseline; }
  .inline .diff-line .ignore { grid-column: 3; }
}
.diff-line.same { color: var(--muted); }
.diff-line.changed { --edge: var(--info); --sign: "±"; }
.diff-line.removed { --edge: var(--bad); --sign: "−"; background: color-mix(in srgb, var(--bad-tint) 60%, transparent); }
.diff-line.added { --edge: var(--good); --sign: "+"; background: color-mix(in srgb, var(--good-tint) 60%, transparent); }
.diff-line.absent { background: repeating-linear-gradient(135deg, var(--sunken) 0 6px, transparent 6px 12px); }
.diff-line.table-row { padding-block: 0; }
.table-row > div { display: grid; grid-template-columns: repeat(auto-fit, minmax(4em, 1fr)); align-self: stretch; padding: 1px 0 0 1px; margin-top: -1px; font-size: 0.9em; }
.table-row > div > span { position: relative; margin: -1px 0 0 -1px; padding: 4px 8px; border: 1px solid var(--line-strong); }
.diff .whole > * { background: none; }
.diff .removed del { text-decoration: none; }
.instead { margin-left: 0.2em; }
.diff-gap { grid-column: 1 / -1; padding: 4px 18px 4px 40px; border-block: 1px solid var(--line); background: var(--sunken); color: var(--muted); font: 0.75rem/1.7 var(--sans); }
.diff-gap:first-child { border-top: 0; }
.diff-gap:last-child { border-bottom: 0; }
.diff-gap a { color: inherit; }
.diff.code { font: 0.8125rem/1.6 var(--mono); tab-size: 4; }
.code .diff-line { grid-template-columns: 9ch minmax(0, 1fr); padding-block: 0; white-space: pre-wrap; }
.code .diff-line::before { content: attr(data-line) " " var(--sign, " "); padding-right: 1ch; font-weight: 400; text-align: right; white-space: pre; }
.code.inline .removed::before { content: var(--sign); }
.code .instead { margin-left: 0; }
.code .diff-line > div { max-width: none; }
.rendered { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
.rendered > div { box-shadow: 1px 0 var(--line), 0 1px var(--line); margin-right: 1px; }
.rendered p { display: flex; gap: 10px; margin: 0; padding: 10px 18px; border-bottom: 1px solid var(--line); }
.rendered img { display: block; max-width: calc(100% - 36px); max-height: 60vh; margin: 18px; }
.rendered p a { margin-left: auto; }
@media (max-width: 720px) {
  .chooser { flex: 1 1 100%; min-width: 0; }
  .chooser select { flex: 1 1 55%; min-width: 0; }
  .chooser .icon { display: none; }
  .weighing { padding-inline: 12px; }
  .diff { font-size: 0.875rem; }
  .diff-line { grid-template-columns: 22px minmax(0, 1fr); padding-right: 8px; }
  .code .diff-line { grid-template-columns: 3ch minmax(0, 1fr); }
  .code .diff-line::before { content: var(--sign, ""); }
}
`;
