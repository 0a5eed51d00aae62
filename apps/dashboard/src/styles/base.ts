/**
 * Petrol and teal are the product, and amber is the past: it appears only where a time other than now is in view.
 * The tones `good`, `info`, `warn`, `bad`, `moved` and `plain` are classes that set `--tone` and `--tint`.
 */
export const base = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f2f5f4, #0a1416);
  --surface: light-dark(#ffffff, #101e21);
  --sunken: light-dark(#f6f8f8, #0d191c);
  --line: light-dark(#dde4e3, #203438);
  --line-strong: light-dark(#b4c2c1, #3b555a);
  --ink: light-dark(#10262a, #e2eceb);
  --muted: light-dark(#52676a, #93a9ab);
  --accent: light-dark(#08706a, #5ccfbf);
  --accent-tint: light-dark(#e0f1ee, #12332f);
  --on-accent: light-dark(#ffffff, #06211e);
  --petrol: light-dark(#0c2a30, #0e2429);
  --amber: #f0b13c;
  --good: light-dark(#17692f, #7ad694);
  --good-tint: light-dark(#e1f4e5, #12301d);
  --info: light-dark(#1859a8, #8abaf7);
  --info-tint: light-dark(#e3eefb, #142a45);
  --warn: light-dark(#855200, #f0bf62);
  --warn-tint: light-dark(#fcefd2, #352810);
  --bad: light-dark(#ad2a24, #f89d94);
  --bad-tint: light-dark(#fce8e5, #3d1b1a);
  --moved: light-dark(#6741b0, #c0a8f5);
  --moved-tint: light-dark(#eee9fa, #292045);
  --added: light-dark(#bdebc8, #1c5230);
  --removed: light-dark(#f9cdc7, #682623);
  --radius: 10px;
  --gap: 20px;
  --gutter: max(clamp(12px, 3vw, 32px), calc((100% - 1240px) / 2));
  --sans: Inter, ui-sans-serif, system-ui, -apple-system, "Segoe UI", sans-serif;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
.plain { --tone: var(--muted); --tint: light-dark(#ebf0ef, #1a2c30); }
.good { --tone: var(--good); --tint: var(--good-tint); }
.info { --tone: var(--info); --tint: var(--info-tint); }
.warn { --tone: var(--warn); --tint: var(--warn-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.moved { --tone: var(--moved); --tint: var(--moved-tint); }

*, ::before, ::after { box-sizing: border-box; }
[hidden] { display: none !important; }
html { -webkit-text-size-adjust: 100%; }
body { margin: 0; background: var(--page); color: var(--ink); font: 0.875rem/1.5 var(--sans); }
main { padding: 28px var(--gutter) 64px; }
h1, h2, h3 { margin: 0; line-height: 1.2; overflow-wrap: anywhere; }
h1 { font-size: 1.75rem; font-weight: 650; letter-spacing: -0.025em; }
h2 { font-size: 0.9375rem; font-weight: 620; letter-spacing: -0.01em; }
h3 { font-size: 0.875rem; font-weight: 620; }
p { margin: 0 0 0.75em; }
p:last-child { margin-bottom: 0; }
a { color: var(--accent); text-decoration: none; text-underline-offset: 0.18em; }
a:hover, p a:not(.button), .below a { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre, .mono { font-family: var(--mono); font-size: 0.8125rem; }
code { overflow-wrap: anywhere; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
time { white-space: nowrap; }
small { font-size: 0.75rem; }
mark { background: var(--warn-tint); color: inherit; font-weight: 600; border-radius: 3px; }
ins, del { border-radius: 3px; box-decoration-break: clone; -webkit-box-decoration-break: clone; }
ins { background: var(--added); text-decoration: none; }
del { background: var(--removed); text-decoration-color: var(--bad); }
summary { cursor: pointer; }
.muted { color: var(--muted); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
.icon { width: 16px; height: 16px; flex: none; vertical-align: -3px; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round; }

input, select, textarea, button, .button { font: inherit; color: var(--ink); accent-color: var(--accent); }
input:where(:not([type=checkbox], [type=radio], [type=range])), select, textarea, button, .button {
  min-height: 34px; max-width: 100%; padding: 5px 11px; border: 1px solid var(--line-strong); border-radius: 7px; background: var(--surface);
}
input[aria-invalid] { border-color: var(--bad); box-shadow: 0 0 0 1px var(--bad); outline-color: var(--bad); }
::placeholder { color: var(--muted); opacity: 1; }
textarea { width: 100%; resize: vertical; }
button, .button { display: inline-flex; align-items: center; justify-content: center; gap: 6px; font-weight: 550; white-space: nowrap; cursor: pointer; }
button:hover, .button:hover { border-color: var(--accent); text-decoration: none; }
button:disabled { opacity: 0.55; cursor: default; }
.primary { background: var(--accent); border-color: var(--accent); color: var(--on-accent); }
.danger { color: var(--bad); }
.field { display: grid; gap: 4px; align-content: start; font-weight: 550; }
.field small { color: var(--muted); font-weight: 400; }
.field :is(input, select, textarea) { font-weight: 400; min-width: 0; }
.toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.toolbar .grow { flex: 1 1 200px; min-width: 0; }
.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: var(--gap); align-content: start; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: var(--gap); align-items: start; }
@media (max-width: 720px) {
  :root { --gap: 14px; }
  main { padding-top: 18px; }
  h1 { font-size: 1.375rem; }
  input, select, textarea { font-size: 1rem; }
  .minor { display: none; }
}
`;
