export const screenshotStyles = `
.screenshots > .notice { margin: 0; border-radius: 0; }
.screenshot-captions, .screenshot-controls { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 6px 24px; padding: 10px 18px; }
.screenshot-captions p { display: flex; flex-wrap: wrap; gap: 2px 10px; margin: 0; }
.screenshot-captions b { color: var(--tone); }
.screenshot-captions span { color: var(--muted); }
.screenshot-captions a { min-width: 16px; text-align: center; }
.screenshot-controls { border-top: 1px solid var(--line); }
.screenshot-controls > div { display: flex; gap: 16px; }
.screenshot-controls label { display: flex; align-items: center; gap: 6px; }
.screenshot-controls label input { margin: 0; }
.screenshot-controls [type=range] { flex: 1 1 100%; height: 24px; min-height: 0; margin: 0; padding: 0; border: 0; background: none; accent-color: var(--accent); }
.screenshot-window { max-height: 78vh; padding: 0 18px; overflow: hidden auto; border-top: 1px solid var(--line); background: repeating-linear-gradient(135deg, var(--sunken) 0 6px, transparent 6px 12px); }
.screenshot-layers { --divider: 50%; position: relative; display: grid; grid-template-columns: minmax(0, 1fr); max-width: var(--width); margin: auto; user-select: none; }
.screenshots:has([value=before]:checked) .screenshot-layers { --divider: 100%; }
.screenshots:has([value=after]:checked) .screenshot-layers { --divider: 0%; }
.screenshot-layers > div { grid-area: 1 / 1; }
.screenshot-layers > div > div { position: relative; }
.screenshot-layers img { display: block; width: 100%; height: auto; background: #fff; pointer-events: none; }
.pair .screenshot-before { --mark: #d92d20; clip-path: inset(0 calc(100% - var(--divider)) 0 0); }
.pair .screenshot-after { --mark: #12a150; clip-path: inset(0 0 0 var(--divider)); }
.pair .screenshot-layers { cursor: col-resize; }
.pair .screenshot-layers::after { content: ""; position: absolute; inset: 0 auto 0 var(--divider); width: 2px; translate: -50%; background: #08706a; box-shadow: 0 0 0 1px #fff; }
.screenshot-region { position: absolute; border-radius: 2px; outline: 2px solid var(--mark); background: color-mix(in srgb, var(--mark) 14%, transparent); scroll-margin: 120px; }
.screenshots:has([type=checkbox]:not(:checked)) .screenshot-region { visibility: hidden; }
@media (max-width: 720px) {
  .screenshot-captions, .screenshot-controls, .screenshot-window { padding-inline: 10px; }
}
`;
