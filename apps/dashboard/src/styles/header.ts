export const header = `
.top { border-bottom: 1px solid light-dark(transparent, var(--line)); background: var(--petrol) padding-box; color: #e6f1f0; --dim: #9fbcbc; --rule: #ffffff1f; }
.top :focus-visible { outline-color: #7fe0d2; }
.skip { position: absolute; left: 8px; top: -60px; z-index: 9; padding: 8px 12px; border-radius: 7px; background: var(--surface); }
.skip:focus { top: 8px; }
.masthead { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 28px; padding: 11px var(--gutter); }
.brand { display: flex; align-items: center; gap: 9px; color: #fff; font-size: 1.0625rem; font-weight: 680; letter-spacing: -0.025em; }
.brand:hover { text-decoration: none; }
.logo { width: 26px; stroke: var(--petrol); stroke-width: 1.5; }
.logo rect { fill: var(--amber); }
.logo rect + rect { fill: #4fc4b4; }
.logo rect:last-child { fill: #fff; }
.masthead nav { display: flex; gap: 2px; }
.masthead nav a { padding: 6px 12px; border-radius: 7px; color: var(--dim); font-weight: 550; }
.masthead nav a:hover { color: #fff; text-decoration: none; }
.masthead nav a[aria-current] { background: #ffffff1a; color: #fff; }
.read-only { padding: 1px 7px; border: 1px solid var(--rule); border-radius: 5px; color: var(--dim); font-size: 0.75rem; white-space: nowrap; }
.masthead search { flex: 1 1 160px; max-width: 380px; margin-left: auto; }
.omnibox { position: relative; color: var(--dim); }
.omnibox .icon { position: absolute; left: 11px; top: calc(50% - 8px); }
.omnibox input { width: 100%; padding-left: 34px; border-color: var(--rule); background: #ffffff12; color: #fff; }
.omnibox ::placeholder { color: var(--dim); }
.as-of { display: flex; align-items: center; gap: 6px 20px; padding: 7px var(--gutter); border-top: 1px solid var(--rule); background: #00000030; --tick: #4fc4b4; --field: #ffffff12; }
.past .as-of { border-color: transparent; background: var(--amber); color: #2b1c00; --dim: #4d3505; --rule: #2b1c0047; --tick: #2b1c00; --field: #ffffff59; }
.past .as-of :focus-visible { outline-color: #2b1c00; }
.as-of form { display: flex; align-items: center; gap: 4px; }
.as-of label { display: flex; align-items: center; gap: 6px; margin-right: 6px; font-size: 0.8125rem; font-weight: 620; white-space: nowrap; }
.as-of input { width: 11em; min-height: 30px; padding-block: 2px; border-color: var(--rule); background: var(--field); color: inherit; font-weight: 550; }
.as-of input[aria-invalid] { border-color: #f89d94; box-shadow: 0 0 0 1px #f89d94; outline-color: #f89d94; }
.as-of ::placeholder { color: var(--dim); }
.as-of .steps { display: contents; }
.as-of .step { display: grid; place-items: center; flex: none; min-width: 30px; height: 30px; border: 1px solid var(--rule); border-radius: 7px; color: inherit; font-size: 0.8125rem; font-weight: 600; }
.as-of a.step:hover { background: var(--field); text-decoration: none; }
.as-of span.step { opacity: 0.35; }
.as-of .now { width: 50px; border-color: transparent; }
.as-of a.now { background: #2b1c00; color: #ffe3a8; }
.as-of a.now:hover { background: #000; }
.rail { display: flex; flex: 1; align-items: center; gap: 12px; min-width: 0; color: var(--dim); font-size: 0.75rem; white-space: nowrap; }
.track { position: relative; flex: 1; height: 30px; margin-right: 10px; border-bottom: 1px solid var(--rule); }
.track a { position: absolute; inset-block: 0; min-width: 12px; color: inherit; }
.track a::before { content: ""; position: absolute; left: 0; bottom: 0; width: 4px; height: var(--height); border-radius: 2px 2px 0 0; background: var(--tick); }
.track .later::before { opacity: 0.28; }
.track a:hover { z-index: 2; background: linear-gradient(90deg, var(--field), transparent); }
.track a:hover::after { content: attr(data-tip); position: absolute; top: calc(100% + 12px); left: 0; translate: var(--shift) 0; padding: 4px 9px; border-radius: 6px; background: var(--ink); color: var(--page); }
.needle { position: absolute; bottom: -5px; width: 10px; height: 10px; margin-left: -3px; border: 2px solid var(--tick); border-radius: 50%; background: #fff; pointer-events: none; z-index: 3; }
@media (max-width: 720px) {
  .omnibox input { padding-right: 0; }
  .as-of { flex-wrap: wrap; }
  .as-of form, .rail { flex: 1 1 100%; }
  .as-of input { flex: 1; width: 0; }
  .rail:empty, .as-of span.now { display: none; }
  .track { height: 22px; margin-bottom: 4px; }
}
@media (max-width: 1000px) {
  .masthead { gap: 8px 16px; padding-bottom: 8px; }
  .masthead search { max-width: none; }
  .masthead nav { order: 3; width: 100%; justify-content: space-between; gap: 0; flex-wrap: wrap; }
  .masthead nav a { padding: 6px clamp(2px, 2vw - 5px, 12px); font-size: clamp(0.75rem, 3vw, 0.8125rem); }
}
@media (max-width: 480px) {
  .masthead nav { display: grid; grid-template-columns: repeat(4, 1fr); text-align: center; }
  .masthead nav a { font-size: 0.8125rem; }
}
`;
