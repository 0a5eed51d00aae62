export interface DemoResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** A heading and the HTML under it, which the site's template wraps. */
export type Page = readonly [title: string, html: string];

/** One site as it stands in one era. */
export interface Site {
  readonly name: string;
  readonly nav: string;
  readonly footer: string;
  /** By path. A path whose value is `false` does not exist in this era. */
  readonly paths: Readonly<Record<string, Page | DemoResponse | false>>;
}

export const GAZETTE = 'http://www.gullwick-gazette.test';
export const BLOG = 'http://blog.gullwick-gazette.test';
export const COUNCIL = 'http://gullwick-council.test';
export const FERRY = 'http://skerry-ferry.test';
export const APP = 'http://tidepocket.test';
export const MOORINGS = 'http://gullwick-moorings.test';

/** The wording in force in `era`, from wordings keyed by the era in which each first appears. Empty before the first. */
export function asOf(era: number, wordings: Readonly<Record<number, string>>): string {
  return Object.entries(wordings).findLast(([since]) => Number(since) <= era)?.[1] ?? '';
}

export function file(type: string, body: string, status = 200): DemoResponse {
  return { status, headers: { 'content-type': `${type}; charset=utf-8` }, body };
}

export function table(head: readonly string[], ...rows: readonly (readonly string[])[]): string {
  const row = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  return `<table>\n${[row('th', head), ...rows.map((cells) => row('td', cells))].join('\n')}\n</table>`;
}

export function card(href: string, title: string, text: string): string {
  return `<section><h2><a href="${href}">${title}</a></h2><p>${text}</p></section>`;
}

/** A site's own rules after the layout that all share. They must set `--accent`, `--line` and `--card`. */
export function stylesheet(rules: string): DemoResponse {
  const layout = `*{box-sizing:border-box}
body{display:flex;flex-direction:column;min-height:100vh;margin:0;font:17px/1.6 Inter,system-ui,sans-serif}
header,main,footer{padding:20px max(20px,50% - 440px)}
header,nav,.brand{display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;gap:8px 22px}
header a{color:inherit;text-decoration:none}
.brand{gap:12px;font-size:22px;font-weight:700}
nav,footer{font-size:15px}
main{flex:1;padding-bottom:48px}
main>p,main>ul{max-width:44em}
main img{display:block;width:100%;margin:24px 0}
h1{margin:.5em 0;font-size:2.3em;line-height:1.15}
h2{margin:1.4em 0 .3em;font-size:1.2em;line-height:1.3}
a{color:var(--accent)}
table{width:100%;margin:24px 0;border-collapse:collapse}
th,td{padding:10px 14px;border-bottom:1px solid var(--line);text-align:left}
th,aside,section{background:var(--card)}
aside{margin:24px 0;padding:14px 18px;border-left:4px solid var(--accent)}
.cards{display:grid;grid-template-columns:repeat(auto-fit,minmax(240px,1fr));gap:20px}
section{padding:18px 20px}
section h2,section p{margin:0 0 6px}
section h2 a{text-decoration:none}
.date{font-size:14px;opacity:.7}
footer{border-top:1px solid var(--line)}`;
  return file('text/css', `${layout}\n${rules}\n`);
}

export function render(site: Site, path: string, [title, html]: Page, status = 200): DemoResponse {
  const document = `<!doctype html>
<html lang="${path.startsWith('/ja/') ? 'ja' : 'en'}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} | ${site.name}</title>
<link rel="icon" href="/logo.svg">
<link rel="stylesheet" href="/style.css">
</head>
<body>
<header>
<a class="brand" href="/"><img src="/logo.svg" alt="" width="40" height="40">${site.name}</a>
<nav>${site.nav}</nav>
</header>
<main>
<h1>${title}</h1>
${html}
</main>
<footer><p>${site.footer}</p></footer>
</body>
</html>
`;
  return file('text/html', document, status);
}
