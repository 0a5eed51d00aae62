import { BOAT, logo, seascape } from './drawings.ts';
import { APP, asOf, COUNCIL, card, FERRY, file, type Page, type Site, stylesheet, table } from './site.ts';

const STYLE = stylesheet(`:root{--accent:#c23f18;--line:#c9dfec;--card:#fff}
body{color:#10304f;background:#edf6fb;font-family:"Trebuchet MS",Inter,system-ui,sans-serif}
header,footer,th{color:#fff;background:#10304f}
header{border-bottom:6px solid #e4572e}
.brand,nav{text-transform:uppercase;letter-spacing:.06em}
footer a{color:#ffc9a8}
td{background:#fff}
main img,section{border-radius:8px;box-shadow:0 2px 8px #10304f22}`);

const TIMETABLE: Page = [
  'Timetable',
  `<p>The crossing takes 35 minutes. Boarding closes five minutes before we sail.</p>
${table(['Leaves Gullwick', 'Leaves Little Skerry', 'Days'], ['07:15', '08:00', 'Monday to Saturday'], ['10:30', '11:15', 'Daily'], ['14:00', '14:45', 'Daily'], ['17:45', '18:30', 'Daily'])}`,
];

export function ferry(era: number): Site {
  const fare = (pounds: number): string =>
    `£${(pounds * Number(asOf(era, { 0: '1', 2: '1.1', 4: '1.25', 7: '1.5' }))).toFixed(2)}`;
  const timetable = era < 2 ? '/times.html' : '/timetable';
  const sealTrips = era < 3 || era > 4;
  return {
    name: 'Skerry Ferry',
    nav: '<a href="/fares">Fares</a> <a href="/status">Status</a> <a href="/island">The island</a> <a href="/ja/">日本語</a>',
    footer: `${era < 6 ? 'Owned by the islanders since 1924.' : 'Part of the Outer Sound Transit group.'} Sailing from <a href="${COUNCIL}/harbour">Gullwick harbour</a>.`,
    paths: {
      '/style.css': STYLE,
      '/logo.svg': logo('#e4572e', 20, 'M20 9v22M14 15h12M10 23q2 8 10 8t10-8'),
      '/boat.svg': seascape('#bfe4f5', '#1f6f9f', BOAT),
      '/': [
        'Thirty-five minutes to another world',
        `<img src="/boat.svg" alt="The ferry nearing Little Skerry">
<div class="cards">${card(timetable, 'Sailing times', 'Up to four crossings a day, all year round.')}
${card('/fares', `Returns for ${fare(8)}`, 'Dogs and good books travel free.')}
${sealTrips ? card('/seal-trips', 'Seal trips', 'An hour among the residents of the outer rocks.') : ''}</div>`,
      ],
      '/times.html': era < 2 ? TIMETABLE : { status: 301, headers: { location: `${FERRY}/timetable` }, body: '' },
      '/timetable': era >= 2 && TIMETABLE,
      '/fares': [
        'Fares',
        `<p>Pay at the hut on the slipway${asOf(era, { 1: `, or buy in <a href="${APP}/">the Tidepocket app</a>` })}.</p>
${table(['Ticket', 'Single', 'Return'], ['Adult', `<b id="single">${fare(5)}</b>`, `<b id="return">${fare(8)}</b>`], ['Child', fare(2), fare(4)], ['Island resident', fare(2), fare(3)], ['Bicycle', era < 4 ? 'Free' : '£1.50', era < 4 ? 'Free' : '£2.50'])}
${asOf(era, { 1: `<p>App tickets are covered by <a href="${APP}/privacy">${era < 6 ? "Tidepocket's privacy promise" : 'a third-party privacy policy'}</a>.</p>` })}`,
      ],
      '/status':
        era === 3
          ? file(
              'text/html',
              '<!doctype html><title>Service unavailable</title><h1>Service unavailable</h1><p>The storm has cut the power to our office.</p>',
              503,
            )
          : [
              'Service status',
              `<aside>All sailings are running to <a href="${timetable}">the timetable</a>.</aside>
<p>We stay in port above force seven. Check <a href="http://inshore-forecast.test/gullwick">the inshore forecast</a> before you set out.</p>`,
            ],
      '/island': [
        'A day on Little Skerry',
        `<p>The island has sixty people, four hundred sheep and one road, which the sheep regard as theirs.</p>
<ul><li>Walk to the lighthouse, two miles over springy turf.</li><li>Swim at the white beach on a rising tide.</li><li>Reach the tea room before the scones run out.</li></ul>`,
      ],
      '/seal-trips': sealTrips && [
        'Seal trips',
        `<img src="/boat.svg" alt="The ferry off the outer rocks">
<p>On Saturdays at noon we carry on past the island and cut the engine. The grey seals usually come to look at us. Bring a coat, whatever the sky says.</p>`,
      ],
      '/ja/': [
        'スケリー・フェリーへようこそ',
        `<img src="/boat.svg" alt="島へ向かうフェリー">
<p>ガルウィック港からリトル・スケリー島まで、約35分の船旅です。島では灯台への散歩や、白い砂浜での海水浴をお楽しみいただけます。</p>
<p>大人の往復運賃は${fare(8)}です。詳しくは<a href="/fares">運賃表</a>と<a href="${timetable}">時刻表</a>をご覧ください。強風の日は欠航することがあります。</p>`,
      ],
    },
  };
}
