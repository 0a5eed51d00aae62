// Mail, as plain text and as HTML.
import { Socket } from 'node:net';
import { unescape as unescapeText } from 'node:querystring';
import { rootCertificates } from 'node:tls';
import { domainToASCII } from 'node:url';
import { createTransport } from 'nodemailer';
import { clip } from '../clip.ts';
import { recipientsOf } from '../definition.ts';
import { limits } from '../limits.ts';
import { checkMailServer } from '../settings.ts';
import { type Addressed, fitted, type Layout, type Span, spaced } from './layout.ts';
import { plainText } from './plain-text.ts';
import type { Refusal, Transport } from './transport.ts';

/** Gmail folds away what comes after about 100 KB of HTML. */
const HTML_BYTES = 90_000;

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

const TAGS = {
  strong: ['<strong>', '</strong>'],
  removed: ['<del style="background:#ffe0e0;color:#82071e">', '</del>'],
  added: ['<ins style="background:#d7f5dd;color:#0a4a1c;text-decoration:none">', '</ins>'],
  code: ['<code>', '</code>'],
};

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function htmlOf({ text, style, href }: Span): string {
  const [open, close] = href ? [`<a href="${escaped(href)}">`, '</a>'] : style ? TAGS[style] : ['', ''];
  return `${open}${escaped(text)}${close}`;
}

function write(layout: Layout): { subject: string; text: string; html: string } {
  const sections = layout.sections.map((lines) =>
    lines.map((line) => `<div dir="auto" style="margin:4px 0">${spaced(line).map(htmlOf).join('')}</div>`).join('\n'),
  );
  return {
    // A mail reader would decode `=?…?=` in a title as one of its own encoded words.
    subject: layout.subject.replaceAll('=?', '= ?'),
    text: plainText(layout),
    html: sections.map((section) => `<div style="margin:0 0 24px">${section}</div>`).join('\n'),
  };
}

interface MailError extends Error {
  readonly code?: string;
  readonly command?: string;
  readonly responseCode?: number;
  readonly response?: string;
  readonly recipient?: string;
  readonly rejectedErrors?: readonly MailError[];
}

/** A server may repeat what it was sent. */
function quoted(said: string, { password }: URL): string {
  return clip((password ? said.replaceAll(unescapeText(password), '…') : said).replace(/\s+/g, ' ').replace(/\.$/, ''));
}

/** Nodemailer sends an address, and reports it, in a spelling of its own. */
function comparable(address: string): string {
  const [user = '', domain = ''] = address.toLowerCase().split('@');
  return `${user.replaceAll('"', '')}@${domainToASCII(domain)}`;
}

function refusalOfRecipients(errors: readonly MailError[], all: readonly string[], server: URL): Refusal {
  const isFinal = ({ responseCode = 0 }: MailError): boolean => responseCode >= 500;
  const sentence = (error: MailError): string => {
    const what = isFinal(error) ? `refused ${error.recipient}` : `asked to try ${error.recipient} again later`;
    return `The mail server ${server.host} ${what}: ${quoted(error.response ?? error.message, server)}.`;
  };
  const later = errors.filter((error) => !isFinal(error)).map(({ recipient = '' }) => comparable(recipient));
  const deferred = all.filter((each) => later.includes(comparable(each)));
  const recipients = { deferred, refusals: errors.filter(isFinal).map(sentence) };
  return { why: errors.map(sentence).join(' '), cause: 'recipient', recipients };
}

function refusalOf(
  { message, code, command, responseCode = 0, rejectedErrors }: MailError,
  all: readonly string[],
  server: URL,
): Refusal {
  if (rejectedErrors)
    return { ...refusalOfRecipients(rejectedErrors, all, server), cause: responseCode >= 500 ? 'target' : 'passing' };
  const why = `The mail server ${server.host} did not take it: ${quoted(message, server)}.`;
  if (responseCode >= 500) return { why, cause: command === 'DATA' ? 'message' : 'target' };
  return { why, cause: code === 'ETIMEDOUT' ? 'timeout' : 'passing' };
}

/** It throws only when the signal stops it. */
export async function sendMail(
  address: string,
  addressed: Addressed,
  { smtp, extraCa, signal }: Transport,
): Promise<Refusal | undefined> {
  let server: URL;
  try {
    server = checkMailServer(smtp);
  } catch (error) {
    return { why: (error as Error).message, cause: 'settings' };
  }
  const all = recipientsOf(address);
  const to = (addressed.message.unsent?.to ?? all).map((each) => ({ name: '', address: each }));
  const user = unescapeText(server.username);
  // A plus is part of an address, and no space.
  const named = new URLSearchParams(server.search.replaceAll('+', '%2B')).get('from');
  server.searchParams.delete('from');
  const from = named ?? (user.includes('@') ? user : (all[0] as string));
  // Closing the socket is the only way to stop nodemailer.
  const socket = new Socket();
  const transport = createTransport({
    url: server.href,
    socket,
    // A password never crosses a network in the clear, unless the URL asks for that.
    requireTLS: server.password !== '' && !LOOPBACK.test(server.hostname),
    tls: extraCa ? { ca: [...rootCertificates, extraCa] } : undefined,
  });
  const timeout = AbortSignal.timeout(limits.timeoutMs);
  const stop = signal ? AbortSignal.any([signal, timeout]) : timeout;
  const stopped = new Promise<never>((_, reject) => stop.addEventListener('abort', () => reject(stop.reason)));
  try {
    const sent = transport.sendMail({
      from: from.includes('<') ? from : { name: 'Webtable', address: from },
      to,
      messageId: `<${addressed.message.id}@webtable.invalid>`,
      // RFC 3834: nobody's holiday notice should answer it.
      headers: { 'Auto-Submitted': 'auto-generated' },
      ...fitted(addressed, limits.items, write, ({ html }) => Buffer.byteLength(html) <= HTML_BYTES),
    });
    const { rejectedErrors } = (await Promise.race([sent, stopped])) as Pick<MailError, 'rejectedErrors'>;
    return rejectedErrors?.length ? refusalOfRecipients(rejectedErrors, all, server) : undefined;
  } catch (error) {
    signal?.throwIfAborted();
    if (!timeout.aborted) return refusalOf(error as MailError, all, server);
    const why = `The mail server ${server.host} did not answer within ${limits.timeoutMs / 1000} seconds.`;
    return { why, cause: 'timeout' };
  } finally {
    socket.destroy();
  }
}
