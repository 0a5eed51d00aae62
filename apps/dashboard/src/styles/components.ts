export const components = `
.heading { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: 12px 24px; margin-bottom: var(--gap); }
.stack > .heading { margin-bottom: 0; }
.heading > :first-child { flex: 1 1 320px; min-width: 0; }
.heading .above { margin-bottom: 6px; color: var(--muted); font-size: 0.8125rem; overflow-wrap: anywhere; }
.heading .below { margin-top: 6px; color: var(--muted); overflow-wrap: anywhere; }
.actions { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; max-width: 100%; }
.actions > form { max-width: 100%; }

.card { min-width: 0; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); overflow: clip; }
:where(main, main > div:not(.stack, .columns)) > .card + .card { margin-top: var(--gap); }
.card > header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 6px 16px; min-height: 48px; padding: 8px 18px; border-bottom: 1px solid var(--line); }
.card > header .aside { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 12px; min-width: 0; color: var(--muted); font-size: 0.8125rem; }
.card > .body { padding: 18px; }

.stats { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); margin: 0; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); overflow: clip; }
.stats > div { padding: 14px 18px; box-shadow: 1px 0 var(--line), 0 1px var(--line); }
.stats > :last-child { box-shadow: none; }
.stats dt { color: var(--muted); font-size: 0.8125rem; }
.stats dd { margin: 0; font-size: 1.5rem; font-weight: 640; letter-spacing: -0.025em; line-height: 1.3; }
.stats small { display: block; margin-top: 2px; color: var(--muted); font-weight: 400; letter-spacing: 0; }

.data { width: 100%; border-collapse: collapse; }
.data th { padding: 8px 10px; background: var(--sunken); color: var(--muted); font-size: 0.75rem; font-weight: 550; text-align: left; white-space: nowrap; }
.data td { padding: 9px 10px; border-top: 1px solid var(--line); white-space: nowrap; }
.data tr > :first-child { padding-left: 18px; }
.data tr > :last-child { padding-right: 18px; }
.data tbody tr:hover { background: var(--sunken); }
.data .grow { width: 100%; max-width: 0; white-space: normal; overflow-wrap: anywhere; }
.data .half { width: 45%; max-width: 0; white-space: normal; overflow-wrap: anywhere; }
.data .number { text-align: right; font-variant-numeric: tabular-nums; }
.data time { color: var(--muted); }
.pager { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 12px; min-height: 46px; padding: 6px 18px; font-size: 0.8125rem; }
.card > .pager { border-top: 1px solid var(--line); }
.pager .note { flex: 1; color: var(--muted); }
.quiet { color: var(--muted); font-weight: 550; }

.page-link { display: block; min-width: 0; }
.page-link > * { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; text-align: left; }
.page-link .title { color: var(--ink); font-weight: 550; }
.page-link .title + .url { color: var(--muted); font-size: 0.75rem; }
.page-link:hover { text-decoration: none; }
.page-link:hover > :first-child { color: var(--accent); text-decoration: underline; }
.badge { display: inline-block; padding: 1px 7px; border-radius: 5px; background: var(--tint); color: var(--tone); font-size: 0.75rem; font-weight: 600; letter-spacing: 0; white-space: nowrap; }

.tabs { display: flex; gap: 0 22px; overflow-x: auto; box-shadow: inset 0 -1px var(--line-strong); scrollbar-width: thin; }
.tabs a { padding: 8px 0 9px; border-bottom: 2px solid transparent; color: var(--muted); font-weight: 550; white-space: nowrap; outline-offset: -2px; }
.tabs a:hover { color: var(--ink); text-decoration: none; }
.tabs a[aria-current] { border-color: var(--accent); color: var(--ink); }
.tabs .count, .switch .count { margin-left: 6px; color: var(--muted); font-size: 0.75rem; font-weight: 450; }
.switch { display: inline-flex; flex-wrap: wrap; padding: 2px; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken); font-size: 0.8125rem; }
.switch a { padding: 3px 10px; border-radius: 6px; color: var(--muted); font-weight: 550; white-space: nowrap; }
.switch a:hover { color: var(--ink); text-decoration: none; }
.switch a[aria-current] { background: var(--surface); color: var(--ink); box-shadow: 0 0 0 1px var(--line-strong); }

.notice { margin: 0; padding: 10px 14px; border-radius: 8px; background: var(--tint); color: var(--tone); overflow-wrap: anywhere; }
.notice a { color: inherit; }
.clock-notice, .refusal { margin-bottom: 16px; }
.empty { display: grid; justify-items: center; gap: 8px; padding: 40px 20px; color: var(--muted); text-align: center; overflow-wrap: anywhere; }
.empty p { max-width: 52ch; margin: 0; }
.empty :is(h1, strong) { color: var(--ink); }
.empty .logo { width: 40px; margin-bottom: 4px; stroke: var(--line-strong); stroke-width: 0.8; }
.empty .logo rect { fill: var(--surface); }
.empty.whole { gap: 16px; padding-top: 12vh; font-size: 0.9375rem; }
.empty.whole .logo { width: 64px; }
.commands { padding: 14px 18px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); color: var(--ink); line-height: 1.8; text-align: left; }
.bar { display: block; width: 100%; min-width: 60px; height: 6px; border-radius: 3px; background: var(--line); overflow: hidden; }
.bar > span { display: block; min-width: 2px; height: 100%; border-radius: 3px; background: var(--tone, var(--accent)); }
.working .bar { width: min(280px, 100%); }
.with-side { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 400px); gap: var(--gap); align-items: start; }
.facts { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 6px 18px; margin: 0; }
.facts dt { color: var(--muted); overflow-wrap: anywhere; }
.facts dd { margin: 0; overflow-wrap: anywhere; }
.frame { display: block; width: 100%; height: 70vh; border: 0; background: #fff; color-scheme: light; }
.clip { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
@media (max-width: 1160px) { .with-side { grid-template-columns: minmax(0, 1fr); } }
@media (max-width: 720px) {
  .card > header, .pager, .stats > div { padding-inline: 12px; }
  .card > .body { padding: 12px; }
  .data :is(th, td) { padding-inline: 6px; }
  .data tr > :first-child { padding-left: 12px; }
  .data tr > :not(:has(~ :not(.minor))) { padding-right: 12px; }
  .actions .button { padding-inline: 9px; font-size: 0.8125rem; }
  .stats dd { font-size: 1.25rem; }
  .tabs { flex-wrap: wrap; column-gap: 16px; }
}
`;
