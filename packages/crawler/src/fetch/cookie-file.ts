import { decodeText } from '@webtable/content';
import { invalid } from '@webtable/content/input';

export interface SavedCookie {
  readonly domain: string;
  readonly subdomains: boolean;
  readonly path: string;
  readonly secure: boolean;
  readonly name: string;
  readonly value: string;
}

/** The columns are parted by tabs, and then any but the first four may be empty, or by spaces once they have been pasted. */
const COLUMNS = [
  /^(\S+)\t(true|false)\t([^\t]+)\t(true|false)\t(-?[\d.]*)\t([^\t]*)(?:\t(.*))?$/i,
  /^(\S+)\s+(true|false)\s+(\S+)\s+(true|false)\s+(-?[\d.]+)\s+(\S+)(?:\s+(\S.*))?$/i,
];

/** A header is bytes, one to a character. */
const asHeader = (text: string): string => Buffer.from(text).toString('latin1');

/** Reads the `cookies.txt` that curl, wget and browser extensions write, without the cookies that have expired. */
export function parseCookies(bytes: Buffer, fileName: string, nowMs: number = Date.now()): SavedCookie[] {
  return decodeText(bytes)
    .split(/\r\n?|\n/)
    .flatMap((text, index) => {
      const line = text.trim().replace(/^#HttpOnly_/i, '');
      if (!line || line.startsWith('#')) return [];
      const [, domain, subdomains = '', path = '', secure = '', expires, name = '', value = ''] =
        COLUMNS.map((pattern) => pattern.exec(line)).find(Boolean) ?? [];
      // The line is not repeated, since it may hold a secret.
      if (!domain || /\p{Cc}/u.test(name + value))
        throw invalid(
          `${fileName}, line ${index + 1}: this is not a line of a Netscape cookies.txt, which has seven columns with tabs between them: domain, TRUE or FALSE, path, TRUE or FALSE, expiry in seconds, name and value.`,
        );
      if (Number(expires) > 0 && Number(expires) * 1000 < nowMs) return [];
      return [
        {
          // wget adds a port that is not the usual one.
          domain: domain.toLowerCase().replace(/^\.|(?<=^[^:]*):\d+$/g, ''),
          subdomains: /true/i.test(subdomains),
          path,
          secure: /true/i.test(secure),
          name: asHeader(name.trim()),
          value: asHeader(value.trim()),
        },
      ];
    });
}

export function isFor(hostname: string, { domain, subdomains }: SavedCookie): boolean {
  return hostname === domain || (subdomains && hostname.endsWith(`.${domain}`));
}
