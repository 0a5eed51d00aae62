import { invalid, parseAddress, readAddress } from '@webtable/content/input';
import { parseTime } from '@webtable/history';
import { type IndexQuery, parseStamp } from '@webtable/history/replay';
import type { RequestContext } from '../shell/env.ts';
import {
  badParameter,
  integer,
  oneOf,
  optional,
  type Param,
  readParams,
  refuseOthers,
  required,
  type ValuesOf,
} from '../shell/params.ts';
import { type Column, columnOf, FIELDS, type Row } from './fields.ts';
import { type Filter, parseCollapse, parseFilter } from './filters.ts';
import { cdxLimits } from './limits.ts';

type Position = NonNullable<IndexQuery['from']>;

export interface CdxQuery extends IndexQuery {
  /** Set if lines are read against the order of the answer, because the last are wanted. */
  readonly fromEnd: boolean;
  /** The time from which the lines' distance orders them. */
  readonly closest: number | undefined;
  /** From 0. Unless `pageSize` is given, the first page holds every line. */
  readonly page: number;
  readonly pageLines: number;
  readonly showNumPages: boolean;
  readonly limit: number;
  readonly offset: number;
  readonly fields: readonly Column[];
  readonly filters: readonly Filter[];
  readonly collapses: readonly ((row: Row) => string)[];
  readonly json: boolean;
  readonly showResumeKey: boolean;
}

export const resumeKeyOf = ({ time, url }: Position): string => Buffer.from(`${time} ${url}`).toString('base64url');

function readResumeKey(key: string): Position {
  const [, time, url = ''] = /^(-?\d{1,16}) (https?:\/\/[!-~]+)$/.exec(Buffer.from(key, 'base64url').toString()) ?? [];
  if (!readAddress(url) || !Number.isSafeInteger(Number(time))) throw invalid('It is not one that a query gave.');
  return { time: Number(time), url };
}

/** A star before a domain or after a path stands for a `matchType`. */
function readTarget(text: string): { url: URL; implied?: 'domain' | 'prefix' } {
  const implied = text.startsWith('*.') ? 'domain' : text.endsWith('*') ? 'prefix' : undefined;
  return { url: parseAddress(text.replace(/^\*\.|\*$/g, '')).url, implied };
}

const edge = (side: 'start' | 'end'): Param<number | undefined> =>
  optional((text) => (/^\d+$/.test(text) ? parseStamp(text)[side] : parseTime(text, side)));

const flag: Param<boolean> = (text) => oneOf('false', 'true')(text?.toLowerCase()) === 'true';

const PARAMS = {
  url: required(optional(readTarget)),
  matchType: optional(oneOf('exact', 'prefix', 'host', 'domain')),
  from: edge('start'),
  to: edge('end'),
  limit: integer(-cdxLimits.heldRows, Number.MAX_SAFE_INTEGER, 0),
  offset: integer(0, Number.MAX_SAFE_INTEGER, 0),
  fl: (text: string = FIELDS.join()) => text.split(',').map((name) => columnOf(name.trim())),
  output: oneOf('text', 'json', 'cdx', 'txt'),
  sort: optional(oneOf('regular', 'reverse', 'closest')),
  closest: edge('start'),
  // A negative page asks for no paging.
  page: integer(-1, Number.MAX_SAFE_INTEGER, 0),
  pageSize: optional(integer(1, Number.MAX_SAFE_INTEGER, 1)),
  showNumPages: flag,
  showResumeKey: flag,
  resumeKey: optional(readResumeKey),
};

/** The Wayback Machine's hints about how to answer, which change no line. Revisits are always resolved. */
const HINTS = ['gzip', 'fastLatest', 'resolveRevisits'];

function readAll<T>(c: RequestContext, name: string, read: (text: string) => T): T[] {
  const values = c.req.queries(name)?.filter(Boolean) ?? [];
  if (values.length > cdxLimits.repeats)
    throw badParameter(name, `It may be given ${cdxLimits.repeats} times at most.`);
  return values.map((value) => readParams({ [name]: optional(read) }, { [name]: value })[name] as T);
}

function refuseClashes(given: ValuesOf<typeof PARAMS>, paged: boolean): void {
  const { sort, closest, limit, resumeKey, showResumeKey } = given;
  if (limit < 0 && resumeKey) throw badParameter('resumeKey', 'It cannot go with a negative limit.');
  if (sort === 'closest' && closest === undefined)
    throw badParameter('closest', 'It is missing, and sort=closest needs its time.');
  if (sort && sort !== 'closest' && closest !== undefined)
    throw badParameter('closest', `It cannot go with sort=${sort}.`);
  if ((closest !== undefined || paged) && (limit < 0 || resumeKey || showResumeKey))
    throw badParameter(paged ? 'pageSize' : 'closest', 'It cannot go with a negative limit or with resume keys.');
}

export function readQuery(c: RequestContext): CdxQuery {
  refuseOthers([...Object.keys(PARAMS), 'filter', 'collapse', ...HINTS], c.req.query());
  const given = readParams(PARAMS, c.req.query());
  const { url, limit, page, pageSize, resumeKey } = given;
  const paged = page >= 0 && pageSize !== undefined;
  refuseClashes(given, paged);
  return {
    url: url.url,
    matchType: given.matchType ?? url.implied ?? 'exact',
    since: given.from,
    until: given.to,
    from: resumeKey,
    reverse: (given.sort === 'reverse') !== limit < 0,
    fromEnd: limit < 0,
    closest: given.closest,
    page: Math.max(page, 0),
    pageLines: paged ? pageSize * cdxLimits.blockLines : Infinity,
    showNumPages: given.showNumPages,
    limit: Math.abs(limit) || Infinity,
    // Clients repeat the whole query with a resume key, which lies past the offset already.
    offset: resumeKey ? 0 : given.offset,
    fields: given.fl,
    filters: readAll(c, 'filter', parseFilter),
    collapses: readAll(c, 'collapse', parseCollapse),
    json: given.output === 'json',
    showResumeKey: given.showResumeKey,
  };
}
