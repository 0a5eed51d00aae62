import type { AlertInfo } from '@webtable/history';
import { Badge, Card, Empty, Heading, Link, Notice, plural, Time } from '../components/index.ts';
import { href } from '../components/links.ts';
import { address, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { AlertForm, KIND_LABELS } from './form.tsx';

function Button({ to, id, label, name }: { to: string; id: string; label: string; name: string }) {
  return (
    <form method="post" action={to}>
      <input type="hidden" name="id" value={id} />
      <button type="submit" aria-label={`${label}: ${name}`}>
        {label}
      </button>
    </form>
  );
}

function Failure({ alert: { failure, waiting } }: { alert: AlertInfo }) {
  if (!failure) return null;
  return (
    <Notice tone="bad">
      Failing since <Time value={failure.since} />. {failure.message}{' '}
      {waiting > 0 && (
        <>
          Nothing is lost. The next try is at <Time value={failure.retryAt} />, or after a test that succeeds.
        </>
      )}
    </Notice>
  );
}

function Row({ alert, tested }: { alert: AlertInfo; tested: boolean }) {
  const { id, as, target, description, seeds, sentAt, waiting, gathered, failure } = alert;
  const name = target.replace(/^mailto:/, '');
  return (
    <div class="alert-row">
      <div>
        <div>
          <Badge tone="info">{KIND_LABELS[as]}</Badge> <strong>{name}</strong>
        </div>
        <div>For {description}</div>
        <small class="muted">
          <code>{id}</code>
          {' · '}
          {sentAt === undefined ? (
            'Nothing sent yet'
          ) : (
            <>
              Last sent <Time value={sentAt} />
            </>
          )}
          {waiting > 0 && ` · ${plural(waiting, 'message')} in the outbox`}
          {gathered > 0 && ` · ${plural(gathered, 'change')} gathered for its next message`}
        </small>
      </div>
      <div class="row-actions">
        <Button to="/alerts/test" id={id} label="Send a test" name={name} />
        {seeds ? (
          <Link to={href('/crawls/site', { seed: seeds[0] })} class="button">
            Its site
          </Link>
        ) : (
          <Button to="/alerts/remove" id={id} label="Remove" name={name} />
        )}
      </div>
      <Failure alert={alert} />
      {tested && !failure && <Notice tone="good">The test was sent.</Notice>}
      {alert.doubt && <Notice tone="warn">{alert.doubt}</Notice>}
    </div>
  );
}

export const alerts = screen({
  path: '/alerts',
  section: 'Alerts',
  // `under` and `field` fill in the form, for a link from a page or a site.
  params: { under: address, field: text, tested: text },
  async load({ source }) {
    const items = (await (await source.history())?.alerts.list()) ?? [];
    return { items, failure: source.runner.deliveries?.failure };
  },
  title: () => 'Alerts',
  render: ({ items, failure }, { under, field, tested }) => (
    <div class="stack">
      <Heading title="Alerts" below="Who is told when a crawl finds a change, or a watch breaks." />
      <div id="alerts" class="stack" data-live={items.some(({ waiting }) => waiting > 0) ? 'always' : ''}>
        {failure && <Notice tone="bad">Alerts could not be sent. {failure}</Notice>}
        <Card flush>
          {items.length === 0 && (
            <Empty title="Nobody is told yet">
              <p>Add a mail address, or a webhook of Slack, Discord, Teams or ntfy, to hear of major changes.</p>
            </Empty>
          )}
          {items.map((alert) => (
            <Row alert={alert} tested={alert.id === tested} />
          ))}
        </Card>
      </div>
      <AlertForm typed={{ under, field }} />
    </div>
  ),
});
