import { notFound } from '@webtable/content/input';
import { type AlertInfo, type AlertRequest, DIGEST_TIME, formatTime, readBound, TARGET_KINDS } from '@webtable/history';
import { withIsoTime } from '@webtable/service/views';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, parsed } from '../command.ts';
import { reading, runCommand } from '../database.ts';
import { counted, emit, print, tell } from '../terminal/output.ts';

const NO_ALERTS = 'There are no alerts. Add one with: webtable alerts add TARGET';

const asJson = (alert: AlertInfo): object => JSON.parse(JSON.stringify(alert, withIsoTime));

const nameOf = ({ as, target }: AlertInfo): string =>
  as === 'mail' ? target.slice('mailto:'.length) : `${target} (${as})`;

function stateOf({ sentAt, waiting, gathered, failure, doubt }: AlertInfo): string {
  return [
    failure && `FAILING since ${formatTime(failure.since)}: ${failure.message}`,
    waiting > 0 && `The outbox has ${counted(waiting, 'message')}, for the next crawl or "webtable serve" to send.`,
    gathered > 0 && `${counted(gathered, 'change')} gathered for its next message.`,
    sentAt === undefined ? 'Nothing has been sent yet.' : `Last sent ${formatTime(sentAt)}.`,
    doubt,
  ]
    .filter(Boolean)
    .join(' ');
}

async function add(target: string, options: CommonOptions & Omit<AlertRequest, 'target'>): Promise<void> {
  const { db, json, ...request } = options;
  const alert = await runCommand(db, 'addAlert', { ...request, target });
  const { id, description } = alert;
  const text = `Added alert ${id}: ${description}, to ${nameOf(alert)}. Try it with: webtable alerts test ${id}`;
  await emit(json, asJson(alert), text);
  if (alert.doubt) tell(alert.doubt);
}

function list({ db, json }: CommonOptions): Promise<void> {
  return reading(db, async (history) => {
    const alerts = await history.alerts.list();
    if (alerts.length === 0 && !json) tell(NO_ALERTS);
    for (const alert of alerts) {
      await emit(json, asJson(alert), `${alert.id}  ${nameOf(alert)}  ${alert.description}`);
      if (!json) await print(`${' '.repeat(alert.id.length)}  ${stateOf(alert)}`);
    }
  });
}

async function test(alert: string | undefined, { db, json }: CommonOptions): Promise<void> {
  const results = await runCommand(db, 'testAlerts', { alert });
  if (results.length === 0) throw notFound(NO_ALERTS);
  for (const result of results) {
    if (result.ok || json) await emit(json, asJson(result), `${result.id}  Sent a test to ${nameOf(result)}.`);
    if (result.ok) continue;
    tell(`${result.id}  The test did not reach ${nameOf(result)}. ${result.failure?.message}`);
    process.exitCode = 1;
  }
}

async function remove(alert: string, { db, json }: CommonOptions): Promise<void> {
  const removed = await runCommand(db, 'removeAlert', { alert });
  const unsent = removed.waiting > 0 ? `, with ${counted(removed.waiting, 'unsent message')}` : '';
  await emit(json, asJson(removed), `Removed alert ${removed.id} to ${nameOf(removed)}${unsent}.`);
}

/** A usage error repeats what was typed. Of a URL in it, only the host is left, since the rest is a target's secret. */
function withoutSecrets(message: string): string {
  return message.replace(/([a-z]+:\/\/)?(?:[^\s/'=]*@)?([^\s/'=@?]+)[/?]\S*?(?=['.,]*(?:\s|$))/gi, '$1$2/…');
}

export function addAlertCommands(program: Command): void {
  const alerts = program
    .command('alerts')
    .description('be told of changes by mail, Slack, Discord, Teams, ntfy or JSON')
    .addHelpText('after', '\nExample:\n  webtable alerts add mailto:me@example.org --under example.org/legal/');
  const { outputError } = alerts.configureOutput();
  alerts.configureOutput({ outputError: (message, write) => outputError?.(withoutSecrets(message), write) });
  addCommand(
    alerts,
    'add <target>',
    "send each crawl's major changes to a webhook's URL, or to mailto:ADDRESS by the server in WEBTABLE_SMTP",
    'alerts add https://hooks.slack.com/services/T000/B000/SECRET --under example.org/legal/',
    'alerts add mailto:me@example.org --digest',
    'alerts add https://ntfy.sh/my-topic --under shop.example --field price --below 20',
  )
    .addOption(
      new Option('--as <kind>', "the kind of target (default: by the URL's host, or json)").choices(TARGET_KINDS),
    )
    .option('--under <url>', 'only for a domain, or the pages that start with a URL')
    .option('--minor', 'minor changes too')
    .option('--appears <phrase>', 'only when a page gains this phrase')
    .option('--vanishes <phrase>', 'only when a page loses this phrase')
    .option('--field <name>', 'only when this field has a new value')
    .option('--above <number>', 'only when the field goes above this', parsed<number>(readBound))
    .option('--below <number>', 'only when the field goes below this', parsed<number>(readBound))
    .addOption(new Option('--digest [time]', 'one message a day, at this time in UTC').preset(DIGEST_TIME))
    .option('--dashboard <url>', "the dashboard's address, for links to diffs (default: WEBTABLE_DASHBOARD)")
    .action(add);
  addCommand(alerts, 'list', 'list the alerts and webhooks, with what waits and what has failed', 'alerts list').action(
    list,
  );
  addCommand(alerts, 'test [id]', 'send a test message to one alert, or to all', 'alerts test').action(test);
  addCommand(alerts, 'remove <id>', 'remove an alert, with its unsent messages', 'alerts remove 3fa9c2d1').action(
    remove,
  );
}
