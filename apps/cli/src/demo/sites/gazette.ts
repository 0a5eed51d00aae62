import { LIGHTHOUSE, logo, QUAY, seascape } from './drawings.ts';
import { APP, asOf, BLOG, COUNCIL, card, FERRY, type Page, type Site, stylesheet } from './site.ts';

const BROADSHEET = stylesheet(`:root{--accent:#7c2118;--line:#b9ae98;--card:transparent}
body{color:#221f1a;background:#f8f3e7;font-family:Georgia,"Times New Roman",serif}
header{flex-direction:column;border-bottom:4px double #221f1a}
.brand{font-size:clamp(24px,5vw,46px)}
nav{font-variant:small-caps;font-size:18px}
main img{filter:grayscale(.85);mix-blend-mode:multiply}
section{padding:12px 0;border-top:1px solid #221f1a}`);

const REDESIGN = stylesheet(`:root{--accent:#c4161c;--line:#ddd;--card:#f5f5f3}
body{color:#151515;background:#fff}
header{color:#fff;background:#151515;border-bottom:5px solid var(--accent)}
.brand,h1,h2{font-family:Georgia,"Times New Roman",serif}
.brand{font-size:28px}
h1{font-size:2.7em}
section h2 a{color:inherit}
section{border-top:3px solid var(--accent)}`);

/** The lead sentence doubles as the summary on the front page. */
type Article = readonly [since: number, slug: string, date: string, title: string, lead: string, rest: string];

/** Newest first. */
function articles(era: number): Article[] {
  const cost = era < 2 ? '£14 million' : '£1.4 million';
  const all: Article[] = [
    [
      7,
      'ferry-fares',
      '9 November 2026',
      'Ferry fares up by half in two years',
      'A day on the island now costs £12 before the first scone.',
      `<p>The new owners blame fuel for <a href="${FERRY}/fares">the latest rise</a>, the third since January 2025. "We cannot exactly take the bus," said the island's postmaster.</p>`,
    ],
    [
      6,
      'app-data',
      '18 August 2026',
      'Tide app drops its vow never to sell data',
      'Tidepocket rewrote its privacy policy four times without changing the date at the top.',
      `<p>Copies kept by this paper show how "never" became "may" in <a href="${APP}/privacy">the quietly rewritten policy</a>. Locations now go to <a href="${APP}/partners">paying partners</a>.</p><p>The company said that it had "clarified some wording".</p>`,
    ],
    [
      5,
      'lido-vanishes',
      '2 April 2026',
      'Lido promise vanishes from council website',
      'A month before the pool was due to open, its page has gone.',
      `<p>Readers who look for <a href="${COUNCIL}/lido">the deleted pledge</a> find an error, and the home page offers <a href="${COUNCIL}/parking">a car park</a>. The town clerk said that no firm date had ever been given. <a href="/news/lido">Our report at the time</a> says otherwise.</p>`,
    ],
    [
      3,
      'storm',
      '2 October 2025',
      'Gale cuts power to the quay',
      'The ferry stayed in port as waves broke over the north pier.',
      `<p>The harbour master recorded a gust of 74 knots. Nobody was hurt, though <a href="http://gullwick-lifeboat.test/">the lifeboat crew</a> rescued a shed. Passengers should watch <a href="${FERRY}/status">the ferry's status page</a>.</p>`,
    ],
    [
      1,
      'sea-wall',
      '25 March 2025',
      `Sea wall to cost ${cost}`,
      'Repairs to the north wall begin after Easter.',
      `<p>The council will spend ${cost} on <a href="${COUNCIL}/sea-wall">the scheme</a>, which replaces stone laid in 1871.</p>${asOf(era, { 2: '<aside>Correction, 28 March: we first gave the cost as £14 million. We apologise for the missing decimal point.</aside>' })}`,
    ],
    [
      0,
      'lido',
      '8 January 2025',
      'Lido will reopen by May 2026, council vows',
      'Children will swim free when the sea pool is filled again.',
      `<p>"The money is there and the date is fixed," the mayor told a packed hall. The council has put <a href="${COUNCIL}/lido">its promise in writing</a>.</p><p>The pool closed six years ago, and has since been used mainly by crabs.</p>`,
    ],
    [
      0,
      'tide-app',
      '7 January 2025',
      'Net loft start-up puts the tides on your phone',
      'Half the fleet already steers by an app made above the fish market.',
      `<p>The founder of <a href="${APP}/">Tidepocket</a> says that subscriptions will pay the bills, and points to <a href="${APP}/privacy">a pledge never to sell data</a>. "Where you fish is your own business."</p>`,
    ],
    [
      0,
      'ferry-century',
      '3 January 2025',
      'Island ferry sails into its second century',
      'The first boat carried nine passengers and a harmonium.',
      `<p>A hundred years on, <a href="${FERRY}/">Skerry Ferry</a> keeps much <a href="${FERRY}/times.html">the same timetable</a>. The skipper puts its long life down to never arguing with the weather.</p>`,
    ],
  ];
  return all.filter(([since]) => since <= era);
}

export function gazette(era: number): Site {
  const news = articles(era);
  const cards = news.map(([, slug, , title, lead]) => card(`/news/${slug}`, title, lead));
  const pages = news.map(([, slug, date, title, lead, rest]): [string, Page] => [
    `/news/${slug}`,
    [title, `<p class="date">${date}</p>\n<p><strong>${lead}</strong></p>\n${rest}`],
  ]);
  return {
    name: 'The Gullwick Gazette',
    nav: `<a href="/archive">Archive</a> <a href="${BLOG}/">Blog</a> <a href="/about">About us</a>`,
    footer: `Printed on Thursdays, and wrapped round chips by Saturday.${asOf(era, { 7: ' Follow us on the quay noticeboard.' })}`,
    paths: {
      '/style.css': era < 4 ? BROADSHEET : REDESIGN,
      '/logo.svg': logo('#9c1c18', 0, 'M7 21q7-10 13 3q6-13 13-3'),
      '/harbour.svg': seascape('#f6dcb8', '#35627c', LIGHTHOUSE + QUAY),
      '/': [
        'News from the harbour',
        `<img src="/harbour.svg" alt="Gullwick quay and its lighthouse">\n<div class="cards">${cards.slice(0, 3).join('\n')}</div>`,
      ],
      '/archive': ['Every story', `<div class="cards">${cards.join('\n')}</div>`],
      '/about': [
        'About the Gazette',
        `<p>We have reported on the town, its boats and <a href="${COUNCIL}/">its council</a> since 1889. When we get something wrong, we correct it and say so on the page.</p>`,
      ],
      ...Object.fromEntries(pages),
    },
  };
}
