export const pageStyles = `
.crumbs { font-family: var(--mono); }
.crumbs a { color: inherit; text-decoration: underline; text-decoration-color: var(--line-strong); }
.crumbs a:hover { color: var(--accent); }
.twins { margin: 0; overflow-wrap: anywhere; }
.twins a { margin-right: 12px; }
.lifeline { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 28px; padding: 12px 18px; }
.stepper { display: flex; align-items: center; gap: 12px; font-weight: 600; line-height: 1.3; }
.stepper small { display: block; color: var(--muted); font-weight: 400; }
.stepper .steps { display: flex; gap: 4px; margin-left: auto; }
.stepper .button { width: 34px; padding: 0; }
.stepper span.button { opacity: 0.35; pointer-events: none; }
.strip { flex: 1 1 420px; min-width: 0; }
.life { position: relative; height: 30px; margin: 0 12px; background: linear-gradient(var(--line-strong) 0 0) center / 100% 1px no-repeat; }
.life > * { position: absolute; top: 50%; translate: -50% -50%; }
.life .between { height: 3px; translate: 0 -50%; background: var(--accent); }
.life .ring { width: 24px; height: 24px; border: 2px solid var(--accent); border-radius: 50%; background: var(--surface); }
.life .then { width: 3px; height: 30px; border-radius: 2px; background: var(--amber); }
.life .later { opacity: 0.35; }
.life a::after { content: ""; position: absolute; inset: -8px -4px; }
.life a:hover { scale: 1.3; }
.mark { display: inline-block; width: 12px; height: 12px; border-radius: 50%; background: var(--tone); }
.mark.change { z-index: 1; box-shadow: 0 0 0 1.5px var(--surface); }
.mark.version { width: 10px; height: 10px; border: 2px solid var(--muted); background: var(--surface); }
.mark.visit, .mark.failure { width: 2px; height: 10px; border-radius: 1px; background: var(--muted); }
.mark.failure { width: 4px; background: var(--warn); }
.ends { display: flex; justify-content: space-between; gap: 16px; color: var(--muted); font-size: 0.75rem; white-space: nowrap; }
.legend > * { margin: 0 7px; }
.legend .mark { scale: 0.75; vertical-align: -1px; }

.versions .pick { padding-right: 0; }
.versions .pick input { display: block; width: 16px; height: 16px; margin: 2px; }
.versions a time { color: inherit; font-weight: 550; }
.versions tr.chosen { background: var(--accent-tint); }
.versions .growth { display: inline-block; min-width: 4.5em; }
.digest { font: 0.75rem/1.75 var(--mono); }
.thumbnail { aspect-ratio: 4 / 3; border-bottom: 1px solid var(--line); background: #fff; overflow: hidden; }
.thumbnail iframe { width: 250%; height: 250%; border: 0; scale: 0.4; transform-origin: 0 0; color-scheme: light; }

.field-figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); gap: 24px 40px; }
.field-figure { min-width: 0; margin: 0; overflow-wrap: anywhere; }
.field-figure figcaption { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 10px; margin-bottom: 8px; }
.field-figure strong { font-size: 1.125rem; }
.chart { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 12px; }
.chart .levels { display: flex; flex-direction: column; justify-content: space-between; color: var(--muted); font-size: 0.75rem; line-height: 20px; text-align: right; white-space: nowrap; }
.chart .levels :only-child { margin: auto 0; }
.chart svg { width: calc(100% - 4px); height: 110px; margin: 10px 0; overflow: visible; }
.chart line { stroke: var(--accent); stroke-width: 2; stroke-linecap: round; }
.chart line.level { stroke: var(--line); stroke-width: 1; }
.chart circle { fill: var(--accent); stroke: transparent; stroke-width: 12; }
.chart .ends { grid-column: 2; }

.prose { max-width: 78ch; margin: 0 auto; padding: 32px 18px; font-size: 0.9375rem; line-height: 1.65; overflow-wrap: anywhere; }
.source { padding: 12px 18px 12px 0; font: 0.8125rem/1.6 var(--mono); tab-size: 4; }
.source > div { position: relative; min-height: 1.6em; padding-left: 9ch; white-space: pre-wrap; overflow-wrap: anywhere; counter-increment: line; }
.source > div::before { content: counter(line); position: absolute; left: 0; width: 7ch; color: var(--muted); text-align: right; }
.source b { color: var(--accent); font-weight: 400; }
.blame > div { display: grid; grid-template-columns: 11.5rem minmax(0, 1fr); }
.blame > div + div { border-top: 1px solid var(--line); }
.blame > div > * { padding: 10px 18px; }
.blame a { border-right: 4px solid color-mix(in srgb, var(--accent) var(--strength), var(--surface)); background: var(--sunken); font-size: 0.8125rem; line-height: 1.65; outline-offset: -2px; }
.blame p { max-width: 90ch; margin-bottom: 0.4em; overflow-wrap: anywhere; }
.blame p:last-child { margin: 0; }
.data .third { width: 33%; max-width: 0; white-space: normal; overflow-wrap: anywhere; }
.stacked td { vertical-align: top; }
.events { margin: 0; padding: 0; list-style: none; font-size: 0.8125rem; }
.events time { display: inline-block; min-width: 6.6em; }
.events b { display: inline-block; min-width: 6.8em; white-space: nowrap; color: var(--tone); font-weight: 550; }
.events b::before { content: ""; display: inline-block; width: 7px; height: 7px; margin: 0 6px 1px 0; border-radius: 50%; background: var(--tone); }
.headers { margin-top: 8px; padding: 10px 12px; border-radius: 7px; background: var(--sunken); }
@media (max-width: 720px) {
  .lifeline { padding-inline: 12px; }
  .stepper { flex: 1 1 100%; }
  .source > div { padding-left: 6ch; }
  .source > div::before { width: 5ch; }
  .blame > div { display: block; border-left: 4px solid color-mix(in srgb, var(--accent) var(--strength), var(--surface)); }
  .blame > div > a { display: block; padding: 8px 12px 0; border: 0; background: none; }
  .blame > div > div { padding: 4px 12px 10px; }
  .stacked thead { display: none; }
  .stacked :is(table, tbody) { display: block; }
  .stacked tr { display: flex; flex-wrap: wrap; gap: 4px 10px; padding: 10px 12px; }
  .stacked tr + tr { border-top: 1px solid var(--line); }
  .stacked .data tr > td { padding: 0; border: 0; }
  .stacked .data :is(.third, .half, .grow) { width: 100%; max-width: 100%; }
}
`;
