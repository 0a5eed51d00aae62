export const crawlStyles = `
.crawl-form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; }
.fields { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); gap: 14px; }
.crawl-form label.toolbar { flex-wrap: nowrap; }
.field :is(textarea, input)[aria-invalid] { border-color: var(--bad); box-shadow: 0 0 0 1px var(--bad); outline-color: var(--bad); }
.field small.refused, .page-link small.refused { display: block; color: var(--bad); white-space: normal; overflow-wrap: anywhere; }
.flag { min-width: 0; overflow-wrap: anywhere; }
.losses { margin: 0 0 12px; padding-inline-start: 20px; }
.row-actions { display: flex; gap: 8px; }
.row-actions :is(button, .button) { min-height: 28px; padding-block: 2px; font-size: 0.8125rem; }
`;
