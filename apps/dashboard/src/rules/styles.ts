export const ruleStyles = `
.changed-line { display: grid; justify-items: start; gap: 4px; margin-bottom: 16px; overflow-wrap: anywhere; }
.changed-line > * { padding: 2px 6px; border-radius: 4px; color: inherit; text-decoration: none; }
.changed-line del { background: var(--removed); text-decoration: line-through; }
.changed-line ins { background: var(--added); }
#field-rule { font-family: var(--mono); }
.choices { display: grid; align-content: start; gap: 6px; min-width: 0; margin: 0; padding: 0; border: 0; }
.choices legend { margin-bottom: 6px; padding: 0; font-size: 0.8125rem; font-weight: 550; }
.choices label { display: flex; align-items: baseline; gap: 8px; overflow-wrap: anywhere; }
.choices input { flex: none; min-height: 0; }
.alternatives { display: flex; flex-wrap: wrap; gap: 4px 12px; margin: 14px 0 0; overflow-wrap: anywhere; }
.fields.rules { grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
details > .fields { margin-top: 12px; }
`;
