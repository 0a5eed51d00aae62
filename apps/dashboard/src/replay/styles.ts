export const replayStyles = `
main:has(> .replay-screen) { padding: 0; }
.replay-screen { display: flex; flex-direction: column; min-height: 100dvh; }
.replay-screen > iframe { flex: 1; width: 100%; border: 0; background: #fff; color-scheme: light; }
.replay-screen > .notice { padding: 5px 16px; border-radius: 0; font-size: 0.8125rem; text-align: center; }
.replay-missing { width: min(100%, 760px); margin: 0 auto; padding: 0 12px 64px; }
.replay-missing .empty.whole { padding: 8vh 8px 16px; }

.replay-bar { display: flex; align-items: center; gap: 6px 18px; min-height: 58px; padding: 6px 16px; border-bottom: 2px solid var(--amber); }
.replay-bar form { display: flex; flex: 3 1 0; gap: 6px; min-width: 0; }
.replay-bar :is(input, button) { min-width: 0; border-color: var(--rule); background: #ffffff12; color: #fff; }
.replay-bar [aria-invalid] { border-color: #f89d94; outline-color: #f89d94; }
.replay-bar ::placeholder { color: var(--dim); }
.replay-bar [name=url] { flex: 1; text-overflow: ellipsis; }
.replay-bar label { position: relative; flex: none; color: var(--amber); }
.replay-bar label .icon { position: absolute; left: 10px; top: calc(50% - 8px); }
.replay-bar [name=at] { width: calc(17.5ch + 46px); padding-left: 32px; color: var(--amber); font-variant-numeric: tabular-nums; }
.replay-bar button { flex: none; padding-inline: 8px; }
.replay-views { display: flex; }
.replay-views a, .replay-timeline .step { padding: 6px 9px; border-radius: 7px; color: #e6f1f0; font-weight: 550; white-space: nowrap; }
.replay-views a:hover, .replay-timeline a.step:hover { background: #ffffff1a; text-decoration: none; }

.replay-timeline { display: flex; flex: 2 1 0; align-items: center; gap: 6px; min-width: 0; }
.replay-timeline span.step { opacity: 0.3; }
.replay-life { flex: 1; min-width: 0; }
.replay-ticks { position: relative; height: 24px; margin-inline: 5px; border-bottom: 1px solid #ffffff4d; }
.replay-ticks a { position: absolute; bottom: 0; width: 9px; height: 100%; translate: -50%; color: var(--dim); background: linear-gradient(currentColor, currentColor) bottom / 2px 8px no-repeat; }
.replay-ticks a.change { color: #4fc4b4; background-size: 3px 15px; }
.replay-ticks a:hover { color: #fff; background-size: 3px 20px; }
.replay-ticks .shown { position: absolute; bottom: -1px; width: 3px; height: 20px; translate: -50%; background: var(--amber); pointer-events: none; }
.replay-ticks .shown::before { content: ""; position: absolute; top: -4px; left: -3px; width: 9px; height: 9px; border-radius: 50%; background: inherit; }
.replay-ends { display: flex; justify-content: space-between; gap: 8px; margin-top: 2px; color: var(--dim); font-size: 0.6875rem; white-space: nowrap; }
@media (max-width: 1000px) {
  .replay-bar { flex-wrap: wrap; gap: 4px 10px; padding: 8px 10px 4px; }
  .replay-bar .brand span { display: none; }
  .replay-bar form { flex-basis: calc(100% - 40px); }
  .replay-bar:has(> form:last-child) { padding-bottom: 8px; }
}
@media (max-width: 560px) {
  .replay-bar form { display: contents; }
  .replay-bar [name=url] { flex: 1 1 calc(100% - 40px); margin-bottom: 2px; }
  .replay-bar label { flex: 1 1 0; min-width: 0; }
  .replay-bar [name=at] { width: 100%; padding-right: 2px; }
  .replay-bar:has(.replay-views) button { display: none; }
  .replay-views a { padding-inline: 7px; }
  .replay-timeline { flex-basis: 100%; order: 1; }
}
`;
