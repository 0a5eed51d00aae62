// A site that is served as an empty shell. Its script draws each route from data, so only a browser sees what changes.
import { logo } from './drawings.ts';
import { asOf, COUNCIL, card, type DemoResponse, file, stylesheet, table } from './site.ts';

const SHELL = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gullwick Moorings</title>
<link rel="stylesheet" href="/style.css">
</head>
<body>
<main></main>
<script src="/app.js"></script>
</body>
</html>
`;

const SCRIPT = `async function draw() {
  const { title, html } = await (await fetch('/pages/' + (location.hash.slice(2) || 'home') + '.json')).json();
  document.title = title + ' | Gullwick Moorings';
  document.body.innerHTML =
    '<header><a class="brand" href="#/"><img src="/logo.svg" alt="" width="40" height="40">Gullwick Moorings</a>' +
    '<nav><a href="#/fees">Fees</a></nav></header><main><h1>' + title + '</h1>' + html + '</main>' +
    '<footer><p>Run for <a href="${COUNCIL}/harbour">Gullwick harbour</a>.</p></footer>';
}
addEventListener('hashchange', draw);
draw();
`;

const STYLE = stylesheet(`:root{--accent:#0b6e63;--line:#cfe3df;--card:#eaf5f2}
body{color:#15302c;background:#fff}
header{color:#fff;background:#0b6e63}`);

export function moorings(era: number): Readonly<Record<string, DemoResponse>> {
  const page = (title: string, html: string): DemoResponse => file('application/json', JSON.stringify({ title, html }));
  const nightly = asOf(era, { 0: '£14', 4: '£18', 7: '£24' });
  return {
    '/': file('text/html', SHELL),
    '/app.js': file('text/javascript', SCRIPT),
    '/style.css': STYLE,
    '/logo.svg': logo('#15302c', 8, 'M20 9v22M14 15h12M10 23q2 8 10 8t10-8'),
    '/pages/home.json': page(
      'A berth for the night',
      `<p>Forty berths lie behind the north wall, afloat at any tide.</p>
<div class="cards">${card('#/fees', 'Fees', 'By the night or by the season.')}${card(`${COUNCIL}/harbour`, 'Coming in', 'Call the harbour office from the outer buoy.')}</div>`,
    ),
    '/pages/fees.json': page(
      'Fees',
      `${table(['Boat', 'A night', 'A season'], ['Up to 8 metres', nightly, asOf(era, { 0: '£620', 7: '£890' })], ['Longer', asOf(era, { 0: '£26', 7: '£38' }), 'Please ask'])}
<aside>${asOf(era, { 0: 'Boats that shelter from a gale never pay.', 7: 'Boats that shelter from a gale may be charged for the night.' })}</aside>
<p>Water and showers are included.</p>`,
    ),
  };
}
