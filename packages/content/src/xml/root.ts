const ROOT =
  /^(?:\s|\ufeff|\xef\xbb\xbf|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!doctype[^>[]*(?:\[[^\]]*\]\s*)?>)*<(?:[\w.-]+:)?([\w.-]+)[\s>/]/i;

/** How far into a document its root is looked for. */
export const PROLOG_CHARS = 4096;

/** The name of a document's root in lower case and without its prefix, or '' if it does not start like XML. */
export const rootOf = (xml: string): string => ROOT.exec(xml.slice(0, PROLOG_CHARS))?.[1]?.toLowerCase() ?? '';

/** Whether its root is that of RSS 2.0, Atom or RSS 1.0. */
export const startsLikeFeed = (xml: string): boolean => ['rss', 'feed', 'rdf'].includes(rootOf(xml));
