// The kinds of target. This is loaded only when there is something to send.
import type { Message } from '../../schema/alerts.ts';
import { describeAlert, readDashboardAddress } from '../definition.ts';
import { alertSettingsFrom } from '../settings.ts';
import type { Watcher } from '../watchers.ts';
import { discord } from './discord.ts';
import { postPayload } from './http.ts';
import { json, webhook } from './json.ts';
import type { Addressed } from './layout.ts';
import { ntfy } from './ntfy.ts';
import { slack } from './slack.ts';
import { teams } from './teams.ts';
import type { Refusal, Transport } from './transport.ts';

const PAYLOADS = { slack, discord, teams, ntfy, json, webhook };

/** Slack takes one message a second, Discord 30 a minute and Teams four a second. ntfy takes 60 at once, a whole outbox. */
const GAPS_MS: Partial<Record<Watcher['as'], number>> = { slack: 1000, discord: 2000, teams: 250 };

/** The least time between two messages. */
export const gapMsOf = ({ as }: Watcher): number => GAPS_MS[as] ?? 0;

/** A wrong address must not hold a message back. It then has the command that shows the diff. */
function usable(dashboard: string | undefined): string | undefined {
  return dashboard && /^https?:$/.test(URL.parse(dashboard)?.protocol ?? '')
    ? readDashboardAddress(dashboard)
    : undefined;
}

/** One attempt. It throws only when the signal stops it. */
export async function sendMessage(watcher: Watcher, message: Message, given: Transport): Promise<Refusal | undefined> {
  const { as, address, alert } = watcher;
  const transport = { ...given, ...alertSettingsFrom(given) };
  const addressed: Addressed = {
    message,
    description: alert ? describeAlert(alert) : '',
    isDigest: alert?.digest !== undefined,
    dashboard: alert?.dashboard ?? usable(transport.dashboard),
  };
  if (as === 'mail') return (await import('./mail.ts')).sendMail(address, addressed, transport);
  return postPayload(address, PAYLOADS[as](addressed), transport);
}
