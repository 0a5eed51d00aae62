// robots.txt, as RFC 9309 reads it.
import { fitsPieces } from '@webtable/content/input';

interface Rule {
  readonly allow: boolean;
  /** The literal pieces between the pattern's stars. */
  readonly pieces: readonly string[];
  readonly length: number;
}

interface Group {
  readonly rules: Rule[];
  crawlDelayMs?: number;
}

/** What a robots.txt says to one agent. */
export interface Robots {
  /** Takes a URL's path and query, as they are sent. */
  readonly allows: (path: string) => boolean;
  readonly crawlDelayMs?: number;
  readonly sitemaps: readonly string[];
}

/** Normalises percent-encoding as RFC 9309 asks, so that `/%7Ea` and `/~a` match. */
function normaliseEscapes(bytes: string): string {
  return bytes.replace(/%([\da-f]{2})|[^\w.~:/?#@!&()+,;=[\]-]/gi, (match, hex: string | undefined) => {
    const code = hex ? Number.parseInt(hex, 16) : match.charCodeAt(0);
    const char = String.fromCharCode(code);
    return /[\w.~-]/.test(char) ? char : `%${code.toString(16).toUpperCase().padStart(2, '0')}`;
  });
}

function ruleOf(allow: boolean, pattern: string): Rule {
  const anchored = pattern.endsWith('$');
  const pieces = (anchored ? pattern.slice(0, -1) : pattern).split('*').map(normaliseEscapes);
  return { allow, pieces: anchored ? pieces : [...pieces, ''], length: pieces.join('*').length + Number(anchored) };
}

/** `agents` are the names to look for, in lower case. The first that has a group is obeyed, or else `*`. */
export function parseRobots(body: Buffer, agents: readonly string[]): Robots {
  const wanted = [...agents, '*'];
  const groups = new Map<string, Group>();
  const sitemaps: string[] = [];
  let current = new Set<Group>();
  let naming = false;
  for (const line of body
    .toString('latin1')
    .replace(/^\xef(?:\xbb\xbf?)?/, '')
    .split(/\r\n?|\n/)) {
    const [opening, field = ''] = /^[ \t]*([a-z-]+)[ \t]*:[ \t]*/i.exec(line) ?? [];
    if (!opening) continue;
    const value = (line.slice(opening.length).split('#', 1)[0] as string).replace(/(?<![ \t])[ \t]+$/, '');
    switch (field.toLowerCase()) {
      case 'user-agent': {
        if (!naming) current = new Set();
        naming = true;
        const name = /^(?:\*(?=\s|$)|[a-z_-]+)/i.exec(value)?.[0].toLowerCase() ?? '';
        if (!wanted.includes(name)) break;
        const group = groups.get(name) ?? { rules: [] };
        groups.set(name, group);
        current.add(group);
        break;
      }
      case 'allow':
      case 'disallow':
        naming = false;
        if (value) for (const { rules } of current) rules.push(ruleOf(field.length === 'allow'.length, value));
        break;
      case 'crawl-delay':
        if (Number(value) > 0) for (const group of current) group.crawlDelayMs ??= Number(value) * 1000;
        break;
      case 'sitemap':
        sitemaps.push(Buffer.from(value, 'latin1').toString());
    }
  }
  const { rules = [], crawlDelayMs } = wanted.map((name) => groups.get(name)).find(Boolean) ?? {};
  // The longest pattern that matches decides, and `allow` wins a tie.
  rules.sort((a, b) => b.length - a.length || Number(b.allow) - Number(a.allow));
  const allows = (path: string): boolean => {
    const normalised = normaliseEscapes(path);
    return path === '/robots.txt' || (rules.find(({ pieces }) => fitsPieces(pieces, normalised))?.allow ?? true);
  };
  return { allows, crawlDelayMs, sitemaps };
}
