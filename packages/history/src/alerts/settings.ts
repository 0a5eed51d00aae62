import { invalid } from '@webtable/content/input';

/** What sending needs, and the database does not hold. */
export interface AlertSettings {
  /** The mail server, as `smtp://user:password@host:port` or `smtps://…`. By default `WEBTABLE_SMTP`. */
  readonly smtp?: string;
  /** The dashboard's address, for alerts that have none of their own. By default `WEBTABLE_DASHBOARD`. */
  readonly dashboard?: string;
}

/** The settings given, and for each that is not, this process's. */
export const alertSettingsFrom = ({ smtp, dashboard }: AlertSettings = {}): AlertSettings => ({
  smtp: smtp || process.env.WEBTABLE_SMTP || undefined,
  dashboard: dashboard || process.env.WEBTABLE_DASHBOARD || undefined,
});

/** Throws `INVALID_ARGUMENT`, without repeating the setting, which may hold a password. */
export function checkMailServer(smtp: string | undefined): URL {
  const example = 'smtp://USER:PASSWORD@mail.example.org:587';
  if (!smtp) throw invalid(`Mail needs a server. Set WEBTABLE_SMTP wherever Webtable runs, to a URL like ${example}.`);
  const url = URL.parse(smtp);
  if (url && /^smtps?:$/.test(url.protocol) && url.hostname && url.pathname.length <= 1 && !url.hash) return url;
  throw invalid(`WEBTABLE_SMTP must be a URL like ${example}, with any / ? or # in the password percent-encoded.`);
}
