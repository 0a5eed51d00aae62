import { describe, expect, test } from 'vitest';
import { outlineOf, weigh } from './index.ts';

const SENTENCE =
  'The harbour office keeps the moorings, collects the dues and publishes the tide tables for the estuary. ';
const prose = (paragraphs: number) =>
  Array.from({ length: paragraphs }, (_, n) => `<p>Clause ${n}. ${SENTENCE.repeat(3)}</p>`).join('');
const links = (...labels: string[]) =>
  `<ul>${labels.map((label) => `<li><a href="/${label}">${label}</a>`).join('')}</ul>`;

const at = (visit: number) => Date.UTC(2024, 2, 1 + visit, 9, 7 * visit) * 1000;

/** The weighing of each body against the one before. */
async function weighAll(
  bodies: string[],
  { url = 'http://site.test/page', type = 'text/html', rules = {}, site = [] } = {},
) {
  const outlines = await Promise.all(bodies.map((body) => outlineOf({ url, type, body: Buffer.from(body) }, rules)));
  const [found, past] = [[], []];
  for (let visit = 1; visit < outlines.length; visit++) {
    const sitePages = async () => site.map((lines) => new Set(lines));
    const weighing = await weigh(outlines[visit - 1], outlines[visit], {
      times: [at(visit - 1), at(visit)],
      past,
      sitePages,
    });
    past.unshift(weighing?.marks ?? []);
    found.push(weighing);
  }
  return found;
}

const verdicts = async (...asked) => (await weighAll(...asked)).map((each) => each && `${each.weight}: ${each.reason}`);

/** `@` marks the place of the edit. */
const verdictOn = async (page: string, [old, now] = ['Gulls', 'Seals'], options = {}) =>
  (await verdicts([page.replaceAll('@', old), page.replaceAll('@', now)], options))[0];

describe('the frame of a page is minor', () => {
  test.each([
    ['the menu', `<nav>${links('Home', '@')}</nav><h1>Kettle</h1><p>Steel`],
    ['the menu', `<div>${links('Home', '@')}</div><h1>Kettle</h1><p>Steel`],
    ['the menu', `<h1>Terms</h1><div class="Page_toc__x1">${links('@', 'Fees')}</div>${prose(2)}`],
    ['the header', '<header>Now with @</header><main><h1>Kettle</h1></main>'],
    ['the footer', '<h1>Kettle</h1><p>Steel</p><div id="siteFooter">Made by @</div>'],
    ['the footer', `<h1>Kettle</h1><p>Steel</p><div>© 2024 Harbour</div>${links('Legal', '@')}`],
    ['the footer', `<main><h1>Terms</h1>${prose(2)}<footer>Made by @</footer></main>`],
    ['the sidebar', '<main><h1>Kettle</h1></main><aside>Today: @</aside>'],
    ['a banner', `<h1>Terms</h1>${prose(1)}<div class="cookie-banner">We use @</div>`],
    ['related links', `<h1>Story</h1>${prose(2)}<div class="related">${links('@', 'More')}</div>`],
    ['what surrounds the main text', `<div>Sale on @</div><div><h1>Terms</h1>${prose(6)}</div>`],
    ['what surrounds the main text', `<div><h1>Terms</h1>${prose(20)}</div><div class="a"><h2>Try @ today</h2></div>`],
    ['what surrounds the main text', `<h1>Terms</h1>${prose(6)}<div>${links('A', 'B', 'C', 'D', '@')}</div>`],
    ['a part that is not shown', '<h1>Kettle</h1><iframe src="/track/@" width="0"></iframe><p>Steel'],
    ['the title', '<title>@</title><h1>Kettle</h1>'],
    ['where a link in the text leads', `<h1>Terms</h1>${prose(3)}<p>See <a href="/@">the rules</a>.</p>${prose(3)}`],
    ['an illustration', `<h1>Story</h1>${prose(3)}<img src="/@.jpg">${prose(3)}`],
  ])('only %s, case %#', async (part, page) => {
    expect(await verdictOn(page)).toBe(`minor: only ${part}`);
  });

  test('several parts are named together', async () => {
    const page = `<nav>${links('@')}</nav><h1>Kettle</h1><footer>@</footer>`;
    expect(await verdictOn(page)).toBe('minor: only the menu and the footer');
  });
});

describe('content is major, whatever it looks like or is called', () => {
  test.each([
    ['one word of a long text', `<nav>${links('Home')}</nav><h1>Terms</h1>${prose(9)}<p>No @.</p>${prose(9)}`],
    ['a list of links', `<nav>${links('Home')}</nav><h1>Minutes</h1>${links('March', '@')}`],
    ['a list of links with no heading', links('March', '@')],
    [
      'an index that is marked up as navigation',
      `<main><h1>Manual</h1><nav>${links('Install', 'Use', '@')}</nav></main>`,
    ],
    [
      "a restaurant's menu",
      '<h1>Quay Inn</h1><p>Open daily from noon until late in the evening</p><div class="menu"><p>Soup<p>@</div>',
    ],
    [
      "a card's footer",
      `<h1>Shop</h1>${['Oars', 'Rope', '@'].map((name) => `<div>Item<div class="card-footer">${name}</div></div>`).join('')}`,
    ],
    ["an article's header", `<article><header><h2>Pier</h2>By @</header>${prose(2)}</article>`],
    [
      'a buy box',
      '<main><h1>Kettle</h1><p>Steel, with a whistle and a handle that stays cool</p><aside>@</aside></main>',
    ],
    [
      'a section whose id is a word for adverts',
      `<h1>Privacy</h1>${prose(6)}<section id="advertising"><p>We sell @</section>`,
    ],
    ['a note within the text', `<div><h1>Terms</h1>${prose(4)}<aside>Except for @</aside>${prose(4)}</div>`],
    [
      'a wrapper that is called a sidebar',
      '<div class="sidebar-layout"><h1>Kettle</h1><p>@</div><footer>Harbour</footer>',
    ],
    [
      'the words before the first of several headings',
      `<div><p>For @ only.</p><h1>One</h1>${prose(5)}<h1>Two</h1>${prose(5)}</div>`,
    ],
    ['a short last section', `<h1>Terms</h1><section>${prose(20)}</section><section><h2>Contact</h2>@</section>`],
    ['specifications after a description', `<div><h1>Kettle</h1>${prose(5)}</div><div class="specs">Colour: @</div>`],
    [
      'a table after a long text',
      `<div><h1>Fees</h1>${prose(20)}</div><div class="a"><table><tr><td>Berth<td>@</table></div>`,
    ],
    [
      'documents after a long text',
      `<div><h1>Plan</h1>${prose(20)}</div><div class="a"><a href="/@.pdf">Map of @</a></div>`,
    ],
    ["a document's address in a text", `<h1>Plan</h1>${prose(3)}<p>See <a href="/@.pdf">the map</a>.</p>${prose(3)}`],
    [
      'a link that leads to another site',
      `<h1>Plan</h1>${prose(3)}<p>Pay <a href="//@.test/">here</a>.</p>${prose(3)}`,
    ],
    ['the picture that a page is there to show', '<h1>Timetable</h1><img src="/@.png"><p>From the quay'],
    [
      'the footer of one of two cards',
      '<main><h1>Plans</h1><p>Choose a plan to suit the size of your boat</p><div class="card-footer">@</div></main>',
    ],
    [
      'a banner that gives a status',
      '<main><div class="status-banner">@</div><h1>Ferries</h1><p>Past incidents</main>',
    ],
    ['a notice above a long text', `<main><p>Closed for @</p><h1>Bins</h1>${prose(20)}</main>`],
    ['an alert above a long text', `<div role="alert">Closed for @</div><div><h1>Bins</h1>${prose(20)}</div>`],
    ['an advert for a job', `<main><h1>Jobs</h1>${prose(1)}<div class="job-advert">Keeper of @</div></main>`],
    ['a sidebar that has the price', `<main><h1>Kettle</h1>${prose(5)}</main><aside><p>£20<p>@</aside>`],
    ['a sidebar that has a date', '<main><h1>Plan</h1></main><aside><p>Closes 31 March 2027<p>@</aside>'],
    [
      'jobs after an introduction',
      `<div><h1>Jobs</h1>${prose(5)}</div><div class="a">${links('Harbour master, north quay', 'Keeper of the @')}</div>`,
    ],
    ['documents before any prose', `<a href="/a.pdf">March</a><br><a href="/@.pdf">@</a>${prose(1)}`],
    ['the address of a download', `<h1>App</h1>${prose(3)}<p><a href="/@.tar.gz">Get it</a></p>${prose(3)}`],
    ['the title of a page with no text', '<title>@</title>'],
    ['a footer beside text that cannot be decoded', '<h1>\ufffd\ufffd\ufffd</h1><p>Text</p><footer>@</footer>'],
  ])('%s', async (_, page) => {
    expect(await verdictOn(page)).toMatch(/^major/);
  });

  test("a home page's links beside a long welcome", async () => {
    const page = `<div><h1>Welcome</h1>${prose(20)}</div><div class="a">${links('Pier', '@')}</div>`;
    expect(await verdictOn(page)).toMatch(/^minor/);
    expect(await verdictOn(page, undefined, { url: 'http://site.test/' })).toMatch(/^major/);
  });

  test('a price in a sidebar, though not the basket in the header', async () => {
    const amounts = ['£20.00', '£18.50'];
    expect(await verdictOn('<main><h1>Kettle</h1></main><aside>Now @</aside>', amounts)).toBe('major: a price changed');
    expect(await verdictOn('<header>Basket @</header><main><h1>Kettle</h1></main>', amounts)).toMatch(/^minor/);
  });

  test.each(['product-header', 'product-footer', 'plan popular', 'menu'])('a price in "%s"', async (name) => {
    const page = `<div class="${name}"><a href="/buy">Now @</a></div><h1>Kettle</h1>${prose(2)}`;
    expect(await verdictOn(page, ['£20.00', '£18.50'])).toBe('major: a price changed');
  });

  test.each([
    ['Eine Kündigung ist nicht vor @ möglich.', '3 Monaten', '2 Jahren'],
    ['Il y a @ places', '12', '0'],
    ['ご出発の@日前までキャンセル無料', '3', '30'],
    ['We refund no order placed more than @ days ago.', '90', '14'],
    ['Deadline: @ 12:00:00', '2027-03-31', '2027-01-15'],
    ['Opens at @', '9:00', '11:07'],
  ])('a period or a time that someone chose: %s', async (line, ...values) => {
    expect(await verdictOn(`<h1>Terms</h1><p>${line}`, values)).toMatch(/^major/);
  });

  test('the part that a rule singles out', async () => {
    const page = '<h1>Kettle</h1><footer>@</footer><p>Steel';
    expect(await verdictOn(page, undefined, { rules: { only: ['footer', 'h1'] } })).toMatch(/^major/);
  });
});

test('the passages that make a change major come first', async () => {
  const page = (word: string) =>
    `<nav>${links(word)}</nav><h1>Terms</h1><p>We ${word} sell.</p><footer>${word}</footer>`;
  const [{ passages }] = await weighAll([page('never'), page('may')]);
  const shown = [...passages].map(({ weight, passage }) => `${weight} ${passage.map(({ text }) => text).join('|')}`);
  expect(shown).toEqual(['major We |never|may| sell.', 'minor never|may', 'minor never|may']);
});

test.each([
  [['sell', 'se\u00adll\u200d'], 'minor: only characters that are not shown'],
  [['office@site.test', 'sales@site.test'], 'major: the text changed'],
])('%j is %s', async (words, verdict) => {
  expect(await verdictOn('<h1>Terms</h1><p>Write to @.', words)).toBe(verdict);
});

test("a text's date of revision is major, even above its heading", async () => {
  const page = `<div>Last updated @</div><div><h1>Terms</h1>${prose(6)}</div>`;
  expect(await verdictOn(page, ['3/25/2023', '10/9/2023'])).toBe('major: its date of revision changed');
});

test('an image that a build has renamed is the same image', async () => {
  const page = '<h1>Timetable</h1><img src="/assets/times.@.png"><p>From the quay';
  expect(await verdictOn(page, ['3fa85c12', '9b1d07ee'])).toBe('minor: the same image at another address');
});

describe('time', () => {
  const over = (line: (visit: number) => string, visits = 5, options = {}) =>
    verdicts(
      Array.from(
        { length: visits },
        (_, visit) => `<h1>Harbour</h1>${line(visit)}<p>Open daily, from the first boat to the last`,
      ),
      options,
    );
  const weights = async (...asked) => (await over(...asked)).map((verdict) => verdict?.slice(0, 5));
  const timeAt = (visit: number, zone: string) =>
    new Date(at(visit) / 1000).toLocaleString('en-GB', { timeZone: zone, dateStyle: 'long', timeStyle: 'short' });

  test.each(['UTC', 'Asia/Kolkata', 'America/Los_Angeles'])('a clock in %s is minor from the first', async (zone) => {
    expect(await over((visit) => `<p>It is ${timeAt(visit, zone)}`, 3)).toEqual(['minor: a clock', 'minor: a clock']);
  });

  test('so are ages and timestamps, but not an opening time', async () => {
    expect(await over((visit) => `<p>Posted ${['2 hours', 'a day'][visit]} ago`, 2)).toEqual([
      expect.stringMatching(/^minor/),
    ]);
    expect(await weights((visit) => `<p>Built 2023-05-0${visit + 1} 11:4${visit}:09`, 2)).toEqual(['minor']);
    expect(await weights((visit) => `<p>Opens at ${9 + visit}:00`, 2)).toEqual(['major']);
  });

  test('a counter is minor once it has moved at each of the last visits', async () => {
    expect(await over((visit) => `<p>${100 + 7 * visit} readers`)).toEqual([
      'major: the text changed',
      'major: the text changed',
      'minor: a counter that moves at every visit',
      'minor: a counter that moves at every visit',
    ]);
    expect(await weights((visit) => `<p>${[1, 2, 3, 3, 4][visit]} berths`)).toEqual([
      'major',
      'major',
      undefined,
      'major',
    ]);
  });

  test.each([
    (visit) => `<table><tr><td>You are visitor ${1000 + visit}</table>`,
    (visit) => `<p>Made in 0.01${visit + 1} seconds`,
    (visit) => `<p>£20.00 if you order within ${50 - visit} minutes`,
  ])('so is %s', async (line) => {
    expect((await weights(line)).slice(2)).toEqual(['minor', 'minor']);
  });

  test('a number that is all that a page says is no counter', async () => {
    expect(await verdicts([1, 2, 3, 4].map((n) => `<p>Edition ${n}`))).toEqual(
      Array(3).fill('major: the text changed'),
    );
  });

  test('a counter that reaches zero is major again', async () => {
    expect((await weights((visit) => `<p>${4 - visit} places left`)).slice(2)).toEqual(['minor', 'major']);
  });

  test('a counter does not hide the line next to it', async () => {
    const line = (visit: number) => `<p>${100 + visit} readers<p>We ${visit < 4 ? 'never' : 'may'} sell`;
    expect((await weights(line)).slice(2)).toEqual(['minor', 'major']);
  });

  test.each([
    ['a price', (visit) => `<p>€${20 + visit}`],
    ['a price without its currency', (visit) => `<p>Price</p><p>${20 + visit}`],
    ['a price in groups', (visit) => `<p>12 ${100 + visit} Ft`],
    ['a price above its currency', (visit) => `<div>${20 + visit}</div><div>€</div>`],
    ['a version', (visit) => `<p>Latest: 2.4.${visit + 1}`],
    ['a status', (visit) => `<p>${visit % 2 ? 'Outage' : 'Operational'}`],
    ['a price that comes and goes', (visit) => (visit % 2 ? '<p>£80' : '')],
    ['a number in a sentence', (visit) => `<p>We keep it for ${30 * (visit + 1)} days.`],
    ['a measurement', (visit) => `<p>Depth ${visit + 2}.5 m`],
    ['a table', (visit) => `<table><tr><td>High water<td>${visit + 2}</table>`],
    ['the date of an event', (visit) => `<p>Next meeting: ${10 + 2 * visit} June 2024`],
    ['the latest issue', (visit) => `<p><a href="/${visit}">Issue ${visit + 1}</a>`],
    ['what is in stock', (visit) => `<p>£20<p>${visit % 2 ? 'Sold out' : 'In stock'}`],
    ['a new headline', (visit) => `<p>News of ${['gulls', 'seals', 'crabs', 'eels', 'terns'][visit]}`],
  ])('%s stays major, though it moves at every visit', async (_, line) => {
    expect(await weights(line)).toEqual(['major', 'major', 'major', 'major']);
  });

  test('a block that comes and goes is minor once it has done so three times', async () => {
    expect((await over((visit) => (visit % 2 ? '<p>Was this page useful?' : ''))).slice(2)).toEqual([
      'major: the text changed',
      'minor: this block comes and goes',
    ]);
  });

  test('in JSON, long tokens can be counters, and small numbers cannot', async () => {
    const last = async (start: number) => {
      const bodies = [1, 2, 3, 4].map((n) => JSON.stringify({ value: start + n }));
      return (await verdicts(bodies, { type: 'application/json' })).at(-1);
    };
    expect([await last(1_700_000_000), await last(20)]).toEqual([
      'minor: a counter that moves at every visit',
      'major: the text changed',
    ]);
  });
});

describe('other pages of the site', () => {
  const page =
    '<p>Harbour Trust<p>Open on @<h1>Moorings</h1><p>Ask at the office for a berth on the north side of the quay.';
  const other = (name: string, day = 'Gulls') => ['Harbour Trust', `Open on ${day}`, name];

  test('make minor what they repeat, as it was or as it is', async () => {
    const site = [other('Dues'), other('Tides', 'Seals'), other('Ferry')];
    expect(await verdictOn(page, undefined, { site })).toBe('minor: text that the whole site repeats');
  });

  test('excuse an edit below the heading only if they made it too', async () => {
    const branch = `<h1>Moorings</h1><p>${SENTENCE}<p>Harbour Trust<p>Open on @`;
    const verdictIf = (day: string) =>
      verdictOn(branch, undefined, { site: ['A', 'B', 'C'].map((name) => other(name, day)) });
    expect([await verdictIf('Gulls'), await verdictIf('Seals')]).toEqual([
      'major: the text changed',
      'minor: text that the whole site repeats',
    ]);
  });

  test('say nothing if they are few, or copies', async () => {
    const copy = [...other('Moorings'), 'Ask at the office for a berth on the north side of the quay.'];
    for (const site of [[other('Dues')], [other('Dues'), other('Tides'), ['Ferry'], ['Pier']], [copy, copy, copy]])
      expect(await verdictOn(page, undefined, { site })).toMatch(/^major/);
  });
});
