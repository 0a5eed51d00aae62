// What the addresses of links and images say about them.

/** The digests and sizes that build tools add to a file's name. */
const BUILD_MARKS = /[-_.~]?(?=[a-f]*\d)(?=\d*[a-f])[a-f\d]{8,}[-_]?|-\d+x\d+$/g;

export const isDocument = (url: string): boolean =>
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|epub|zip|7z|t?gz|xz|bz2|exe|msi|dmg|pkg|deb|rpm|apk|iso)(?:\?|$)/i.test(url);

/** A file's name without its folder, its type and its build marks. A script that serves images has its query as the name. */
function nameOf(url: string): string {
  const [, name = ''] = /\/([^/?]{1,200})\.(?:a?png|jpe?g|gif|webp|avif|svg)(?:\?|$)/i.exec(url) ?? [];
  return name.replace(BUILD_MARKS, '') || url;
}

/** The last two labels of a URL's host, or three where they are as short as `co.uk`. */
const siteOf = (url: string): string =>
  /[^.]+(?:\.[a-z]{2,3}(?=\.[a-z]{2}$))?\.[^.]+$/.exec(URL.parse(url)?.hostname ?? '')?.[0] ?? url;

function agree(before: readonly string[], after: readonly string[], keyOf: (url: string) => string): boolean {
  const [old, now] = [before, after].map((urls) => [...new Set(urls.map(keyOf))].sort().join(' '));
  return old === now;
}

export const areSameImages = (before: readonly string[], after: readonly string[]): boolean =>
  agree(before, after, nameOf);

/** Whether links lead to no site that is new to them, and to no document. */
export function stayOnSites(before: readonly string[], after: readonly string[], known: readonly string[]): boolean {
  const sites = new Set(known.map(siteOf));
  return after.every((url) => sites.has(siteOf(url))) && ![...before, ...after].some(isDocument);
}
