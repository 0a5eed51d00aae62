export const DEFAULT_AGENT = 'Webtable/0.1.0';

/** The names that robots rules may know this agent by, in lower case, the likeliest first. */
export function agentNames(userAgent: string = DEFAULT_AGENT): string[] {
  // A crawler that looks like a browser gives its own name after "compatible".
  const [, name = ''] = /compatible; *([a-z_-]+)/i.exec(userAgent) ?? /^([a-z_-]+)/i.exec(userAgent) ?? [];
  return [...new Set([name.toLowerCase(), 'webtable'])].filter(Boolean);
}
