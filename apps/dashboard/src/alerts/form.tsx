import { DIGEST_TIME, TARGET_KINDS, type TargetKind } from '@webtable/history';
import { Card } from '../components/index.ts';
import { Field, type Typed } from '../crawls/fields.tsx';

export const KIND_LABELS: Readonly<Record<TargetKind | 'webhook', string>> = {
  mail: 'Mail',
  slack: 'Slack',
  discord: 'Discord',
  teams: 'Teams',
  ntfy: 'ntfy',
  json: 'JSON',
  webhook: 'Webhook',
};

const CONDITIONS = ['appears', 'vanishes', 'field', 'above', 'below'];

export function AlertForm({ typed }: { typed: Typed }) {
  return (
    <Card title="Add an alert">
      <form method="post" action="/alerts/add" class="crawl-form alert-form" autocomplete="off">
        <Field
          name="target"
          label="Send to"
          typed={typed}
          placeholder="https://hooks.slack.com/services/… or name@example.org"
          hint="A mail address, or the URL of a webhook or an ntfy topic. Only the URL's host is ever shown again."
        />
        <div class="fields">
          <label class="field">
            Kind of target
            <select name="as">
              <option value="">By its address, or JSON</option>
              {TARGET_KINDS.map((kind) => (
                <option value={kind} selected={typed.as === kind}>
                  {KIND_LABELS[kind]}
                </option>
              ))}
            </select>
          </label>
          <Field name="under" label="For pages under" typed={typed} placeholder="Every site" />
          <label class="field">
            Tell of
            <select name="minor">
              <option value="">Major changes</option>
              <option value="true" selected={typed.minor === 'true'}>
                Minor changes too
              </option>
            </select>
          </label>
          <Field
            name="digest"
            label="Daily digest at (UTC)"
            typed={typed}
            placeholder="No digest"
            hint={`A time such as ${DIGEST_TIME}.`}
          />
        </div>
        <details open={CONDITIONS.some((name) => typed[name])}>
          <summary>Only for a phrase or a field</summary>
          <div class="fields">
            <Field name="appears" label="Phrase that appears" typed={typed} placeholder="In stock" />
            <Field name="vanishes" label="Phrase that vanishes" typed={typed} placeholder="We never sell" />
            <Field name="field" label="Field" typed={typed} placeholder="price" />
            <Field name="above" label="Goes above" typed={typed} />
            <Field name="below" label="Goes below" typed={typed} />
          </div>
        </details>
        <Field
          name="dashboard"
          label="Link to diffs at"
          typed={typed}
          placeholder="This dashboard"
          hint="The address at which the alert's readers reach this dashboard."
        />
        <div class="toolbar">
          <button type="submit" class="primary">
            Add
          </button>
        </div>
      </form>
    </Card>
  );
}
