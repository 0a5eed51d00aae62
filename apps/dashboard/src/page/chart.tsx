// A field's values over time. Positions are percentages, so the chart fits any width and its text keeps its size.
import type { FieldValue } from '@webtable/history';
import { Card, formatDate, formatMoment, Icon, Link, plural, Time } from '../components/index.ts';
import { href, pageHref } from '../components/links.ts';
import { useAsOf } from '../components/view.ts';

const CHARTS = 12;
/** Each chart has a field's latest values. One that is not numbers has a short list of them. */
const CHART_VALUES = 300;
const LISTED_VALUES = 5;

const NUMBER = new Intl.NumberFormat('en', { maximumSignificantDigits: 10 });

type Numeric = FieldValue & { readonly number: number };

const isNumeric = (value: FieldValue): value is Numeric => value.number !== null;

/** A value holds until the next, so the line has steps, and a gap where there was no number. `values` is oldest first. */
function Chart({ values, end }: { values: readonly FieldValue[]; end: number }) {
  const numbers = values.filter(isNumeric).map(({ number }) => number);
  const [low, high, start] = [Math.min(...numbers), Math.max(...numbers), values[0]?.time ?? end];
  const x = (time: number): string => `${(end > start ? (100 * (time - start)) / (end - start) : 50).toFixed(2)}%`;
  const y = (number: number): string => `${(high > low ? (100 * (high - number)) / (high - low) : 50).toFixed(2)}%`;
  const levels = [...new Set([high, low])];
  const asOf = useAsOf();
  return (
    <div class="chart">
      <div class="levels" aria-hidden="true">
        {levels.map((level) => (
          <span>{NUMBER.format(level)}</span>
        ))}
      </div>
      <svg>
        <title>{`${plural(numbers.length, 'value')} from ${NUMBER.format(low)} to ${NUMBER.format(high)}`}</title>
        {levels.map((level) => (
          <line class="level" x1="0" x2="100%" y1={y(level)} y2={y(level)} />
        ))}
        {values.map((value, index) => {
          if (!isNumeric(value)) return null;
          const next = values[index + 1];
          const [right, level] = [x(next?.time ?? end), y(value.number)];
          return (
            <>
              <line x1={x(value.time)} x2={right} y1={level} y2={level} />
              {next && isNumeric(next) && <line x1={right} x2={right} y1={level} y2={y(next.number)} />}
            </>
          );
        })}
        {values.filter(isNumeric).map(({ url, time, text, number }) => (
          <a href={asOf(pageHref(url, time))} tabindex={-1}>
            <circle cx={x(time)} cy={y(number)} r={values.length > 60 ? 2 : 4}>
              <title>{`${text} from ${formatMoment(time)}`}</title>
            </circle>
          </a>
        ))}
      </svg>
      <div class="ends">
        <span>{formatDate(start)}</span>
        <span>{formatDate(end)}</span>
      </div>
    </div>
  );
}

const shown = ({ text }: FieldValue) => (text === null ? <span class="muted">gone</span> : <bdi>{text}</bdi>);

/** `values` is newest first. */
function FieldFigure({ values, end }: { values: readonly FieldValue[]; end: number }) {
  const [latest] = values as [FieldValue];
  const charted = values.slice(0, CHART_VALUES).reverse();
  const unread = charted.filter(({ text, number }) => text !== null && number === null).length;
  return (
    <figure class="field-figure">
      <figcaption>
        <Link to={href('/values', { url: latest.url, field: latest.field })}>{latest.field}</Link>
        <strong>{shown(latest)}</strong>
        <small class="muted">
          since <Time value={latest.time} unit="day" />
        </small>
      </figcaption>
      {charted.some(isNumeric) ? (
        <>
          <Chart values={charted} end={Math.max(end, latest.time)} />
          {unread > 0 && <small class="muted">Left out: {plural(unread, 'value')} with no clear number.</small>}
          {values.length > charted.length && <small class="muted"> It has the latest {CHART_VALUES} values.</small>}
        </>
      ) : (
        <ul class="events">
          {values.slice(1, LISTED_VALUES).map((value) => (
            <li>
              <Time value={value.time} unit="day" /> {shown(value)}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}

/** `values` is newest first, and `end` is when the page was last seen. */
export function FieldCharts({ url, values, end }: { url: string; values: readonly FieldValue[]; end: number }) {
  const names = [...new Set(values.map(({ field }) => field))].sort();
  const links = (
    <>
      <Link to={href('/values', { url })}>{names.length > CHARTS ? `All ${names.length} fields` : 'All values'}</Link>
      <Link to={href('/values.csv', { url })} class="quiet" download="">
        <Icon name="download" /> CSV
      </Link>
    </>
  );
  return (
    <Card title="Fields" aside={links}>
      <div class="field-figures">
        {names.slice(0, CHARTS).map((name) => (
          <FieldFigure values={values.filter(({ field }) => field === name)} end={end} />
        ))}
      </div>
    </Card>
  );
}
