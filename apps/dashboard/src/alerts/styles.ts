export const alertStyles = `
.alerts-notice { margin-bottom: 16px; }
.alerts-notice a { text-decoration: underline; white-space: nowrap; }
.alert-row { display: flex; flex-wrap: wrap; align-items: start; gap: 10px 16px; padding: 14px 18px; }
.alert-row + .alert-row { border-top: 1px solid var(--line); }
.alert-row > :first-child { display: grid; flex: 1 1 300px; gap: 4px; min-width: 0; overflow-wrap: anywhere; }
.alert-row > .notice { flex: 1 1 100%; }
.alert-form summary { margin-bottom: 10px; cursor: pointer; font-weight: 550; }
.alert-form .fields { align-items: start; }
@media (max-width: 720px) { .alert-row { padding-inline: 12px; } }
`;
