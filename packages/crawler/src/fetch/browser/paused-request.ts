// Between the protocol's form of a request or response, and ours.
import { isUtf8 } from 'node:buffer';
import { header } from '@webtable/content/http';
import type { Protocol } from 'devtools-protocol';
import type { PageResponse, ResourceType } from './drawing.ts';
import { limits } from './limits.ts';

export type Paused = Protocol.Fetch.RequestPausedEvent;

/** Any other type, such as video, a beacon, a prefetch or a stream of events, adds nothing to a drawing. */
const TYPES: Partial<Record<Paused['resourceType'], ResourceType>> = {
  Document: 'frame',
  Script: 'script',
  Stylesheet: 'style',
  Image: 'image',
  Font: 'font',
  XHR: 'data',
  Fetch: 'data',
  Preflight: 'preflight',
  Other: 'other',
};

/** The body is already decoded, and a page is to be shown even if it is served as an attachment. */
const DROPPED = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'content-disposition']);

/** What it leaves out is popups, dialogs, downloads and plugins. The frames within a page inherit it. */
const SANDBOX = 'sandbox allow-scripts allow-same-origin allow-forms';

export function headersOf({ request }: Paused): Record<string, string> {
  return Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]));
}

export function bodyOf({ request: { postDataEntries: entries } }: Paused): Buffer | undefined {
  return entries && Buffer.concat(entries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
}

/** The request's type, or undefined if it is of a kind that is never made. */
export function typeOf(paused: Paused, mainFrameId: string): ResourceType | undefined {
  const { request, resourceType, frameId } = paused;
  const headers = headersOf(paused);
  if (!/^https?:/.test(request.url) || headers['service-worker'] || headers['sec-purpose'] || headers.purpose)
    return undefined;
  if (resourceType === 'Other' && headers.accept?.startsWith('image/')) return undefined;
  if (request.method === 'OPTIONS' && headers['access-control-request-method']) return 'preflight';
  return resourceType === 'Document' && frameId === mainFrameId ? 'document' : TYPES[resourceType];
}

/** Pages ask for data by POST, but the other methods only change things. A body that is a stream cannot be had. */
export function isSendable(paused: Paused): boolean {
  const { method, hasPostData, postDataEntries } = paused.request;
  if (!['GET', 'HEAD', 'OPTIONS', 'POST'].includes(method)) return false;
  if (hasPostData && !postDataEntries?.every(({ bytes }) => bytes !== undefined)) return false;
  return (bodyOf(paused)?.length ?? 0) <= limits.requestBodyBytes;
}

/** Whether a response would send the browser to another program, as a `mailto:` URL does. */
export function leavesTheWeb({ status, headers }: PageResponse, url: string): boolean {
  const locations = status >= 300 && status < 400 ? headers.filter(([name]) => name === 'location') : [];
  return locations.some(([, to]) => !URL.canParse(to, url) || !/^https?:$/.test(new URL(to, url).protocol));
}

/** A page that names no encoding is read as UTF-8 where it can be, as the served page is. Chromium never guesses that. */
function documentType({ headers, body }: PageResponse): string {
  const type = header(headers, 'content-type') ?? 'text/html';
  const isNamed = /charset\s*=/i.test(type) || /<meta[^<>]+charset\s*=/i.test(body.toString('latin1', 0, 4096));
  return isNamed || !isUtf8(body) ? type : `${type}; charset=utf-8`;
}

export function fulfilment(
  requestId: string,
  type: ResourceType,
  response: PageResponse,
): Protocol.Fetch.FulfillRequestRequest {
  const isPage = type === 'document';
  const lines = response.headers
    .filter(([name]) => !DROPPED.has(name) && !(isPage && name === 'content-type'))
    .concat(
      isPage
        ? [
            ['content-type', documentType(response)],
            ['content-security-policy', SANDBOX],
          ]
        : [],
    )
    .concat([['content-length', String(response.body.length)]])
    .map(([name, value]) => `${name}: ${value}`)
    .filter((line) => /^[\w!#$%&'*+.^`|~-]+: [^\0\r\n]*$/.test(line));
  return {
    requestId,
    responseCode: response.status,
    // Without a phrase, a status that Chromium does not know is refused.
    responsePhrase: response.status === 200 ? 'OK' : 'Status',
    binaryResponseHeaders: Buffer.from(lines.join('\0'), 'latin1').toString('base64'),
    body: response.body.toString('base64'),
  };
}
