import { createHash } from 'node:crypto';
import { type FeedEntry, formatTime } from '@webtable/history';
import { Hono } from 'hono';
import { capitalised, formatCount, formatMoment } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { MarkedPassage } from '../diff/passages.tsx';
import type { Env } from '../shell/env.ts';
import { originOf } from '../shell/origin.ts';
import { readParams, refuseOthers, time } from '../shell/params.ts';
import { changeDiffHref } from './entries.tsx';
import { chosen, filters } from './filters.ts';
import { isGroup, LAST_SEEN, noteOn, titleOf } from './wording.ts';

const ENTRIES = 50;
/** XML 1.0 has no way to write these. */
const NOT_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

const escaped = (text: string): string =>
  text.replace(NOT_XML, '\ufffd').replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** A name that stays the same at whatever address the dashboard is served. */
function urn(name: string): string {
  const hex = createHash('sha256').update(name).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, 'urn:uuid:$1-$2-8$3-a$4-$5');
}

function Content({ entry, origin }: { entry: FeedEntry; origin: string }) {
  const { kind, count, pages, difference, weight = 'major', reason } = entry;
  const [{ lastSeen }] = pages;
  return (
    <>
      {difference && noteOn(difference) && <p>{noteOn(difference)}</p>}
      {difference?.passages.map((passage) => (
        <blockquote>
          <MarkedPassage passage={passage} />
        </blockquote>
      ))}
      {!!difference?.more && <p>And {formatCount(difference.more)} more.</p>}
      {kind === 'changed' && <p>{`${capitalised(weight)}: ${reason}.`}</p>}
      <ul>
        {pages.map(({ url, time, location, message }) => (
          <li>
            <a href={origin + pageHref(url, time)}>{url}</a> {location ? `redirects to ${location}` : message}
          </li>
        ))}
        {count > pages.length && <li>and {formatCount(count - pages.length)} more</li>}
      </ul>
      {lastSeen !== undefined && <p>{`${LAST_SEEN[kind]} ${formatMoment(lastSeen)} UTC.`}</p>}
    </>
  );
}

function entryXml(entry: FeedEntry, origin: string, under: string | undefined): string {
  const [first] = entry.pages;
  const single = entry.kind === 'changed' ? changeDiffHref(first) : pageHref(first.url, first.time);
  const path = isGroup(entry) ? href('/changes/pages', { entry: entry.id, under }) : single;
  return `<entry>
<id>${urn(entry.id)}</id>
<title>${escaped(titleOf(entry))}</title>
<updated>${formatTime(entry.time)}</updated>
<link href="${escaped(origin + path)}"/>
<category term="${entry.kind}"/>
<category term="${entry.weight}"/>
<content type="html">${escaped(String(<Content entry={entry} origin={origin} />))}</content>
</entry>
`;
}

/** RFC 4287. It has no entries until something is stored, so that a reader can subscribe at once. */
export const atom = new Hono<Env>().get('/changes.atom', async (c) => {
  refuseOthers([...Object.keys(filters), 'at'], c.req.query());
  const { at, ...params } = readParams({ ...filters, at: time('end') }, c.req.query());
  const options = { ...chosen(params, at), limit: ENTRIES };
  const answered = await c.var.offload(c, 'feed');
  if (answered) return answered;
  const { items = [] } = (await (await c.var.source.history())?.feed(options)) ?? {};
  const origin = originOf(c);
  const { under, kind, weight, since, until } = c.req.query();
  const query = href('', { under, kind, weight, since, until, at: c.req.query('at') });
  const title = weight ? `${capitalised(weight)} changes` : 'Changes';
  const xml = `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${urn(`${c.var.source.location}${query}`)}</id>
<title>${escaped(under ? `${title} to ${under}` : title)}</title>
<updated>${formatTime(items[0]?.time ?? 0)}</updated>
<author><name>Webtable</name></author>
<link rel="self" href="${escaped(`${origin}/changes.atom${query}`)}"/>
<link href="${escaped(`${origin}/changes${query}`)}"/>
${items.map((entry) => entryXml(entry, origin, under)).join('')}</feed>
`;
  return c.body(xml, 200, { 'Content-Type': 'application/atom+xml; charset=utf-8' });
});
