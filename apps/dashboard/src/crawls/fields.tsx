import { formatAge, invalid, parseAgeMs, quote } from '@webtable/content/input';
import type { Rules } from '@webtable/history';
import { checkRules, formatFields, parseFields } from '@webtable/history/sites';
import { type Child, createContext, useContext } from 'hono/jsx';
import { Notice, UnlessReadOnly } from '../components/index.ts';
import { address, type BadParameter, blaming, oneOf, optional, readParams, required } from '../shell/params.ts';

/** What a form holds, as it was typed. */
export type Typed = Readonly<Record<string, string | undefined>>;

export const SEED = { seed: required(address) };

/** Why the form that is being shown again was refused, if one field is to blame. */
export const Refused = createContext<BadParameter | undefined>(undefined);

export const count = (min: number) =>
  optional((value) => {
    const number = /^\d+$/.test(value.trim()) ? Number(value) : Number.NaN;
    if (Number.isSafeInteger(number) && number >= min) return number;
    throw invalid(`${quote(value)} is not a whole number of at least ${min}.`);
  });

export const age = optional((value) => {
  const ms = parseAgeMs(value);
  if (ms < 1000) throw invalid(`${quote(value)} is shorter than a second.`);
  return ms;
});

export const typedAge = (ms: number | undefined): string | undefined => (ms === undefined ? undefined : formatAge(ms));

/** One item to a line. */
export const lines = (value = ''): string[] =>
  value
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);

const RULES = {
  ignore: lines,
  only: lines,
  // A space at either end of a pattern is part of it.
  ignoreText: (value = '') => value.split(/[\r\n]+/).filter((line) => line.trim()),
  fields: (value?: string) => parseFields(lines(value)),
};

export const RULE_FIELDS = Object.keys(RULES);

/** Only the kinds of rule that were sent. Those that are `stored` already are not checked again. */
export function readRules(sent: Typed, stored?: Rules): Rules {
  const kinds = Object.entries(readParams(RULES, sent)).filter(([kind]) => sent[kind] !== undefined);
  for (const [kind, list] of kinds) blaming(kind, () => checkRules({ [kind]: list }, stored));
  return Object.fromEntries(kinds);
}

export function typedRules({ ignore, only, ignoreText, fields }: Rules): Typed {
  const lists = Object.entries({ ignore, only, ignoreText, fields: formatFields(fields) });
  return Object.fromEntries(lists.map(([kind, list]) => [kind, list?.join('\n')]));
}

interface FieldProps {
  readonly name: string;
  readonly label: string;
  readonly typed: Typed;
  readonly hint?: Child;
  readonly placeholder?: string;
  /** Makes it a box of several lines. */
  readonly rows?: number;
}

export function Field({ name, label, typed, hint, placeholder, rows }: FieldProps) {
  const refused = useContext(Refused);
  const reason = refused?.parameter === name ? refused.reason : undefined;
  const mark = reason && { 'aria-invalid': true, autofocus: true };
  const shared = { ...mark, id: `field-${name}`, name, placeholder, spellcheck: false, autocapitalize: 'off' as const };
  return (
    <label class="field" for={shared.id}>
      {label}
      {rows ? (
        <textarea {...shared} rows={rows} class="mono">
          {typed[name]}
        </textarea>
      ) : (
        <input {...shared} value={typed[name]} />
      )}
      {reason ? <small class="refused">{reason}</small> : hint && <small>{hint}</small>}
    </label>
  );
}

export function RuleFields({ typed, children }: { typed: Typed; children?: Child }) {
  const selectorHint = 'On each line, a CSS selector, or a JSONPath such as $.id.';
  return (
    <div class="fields rules">
      <Field name="ignore" label="Ignore these parts" typed={typed} rows={3} placeholder="#clock" hint={selectorHint} />
      <Field name="only" label="Watch only these parts" typed={typed} rows={3} placeholder="main" hint={selectorHint} />
      <Field
        name="ignoreText"
        label="Ignore this text"
        typed={typed}
        rows={3}
        placeholder={'Updated \\d+ days ago'}
        hint="A regular expression on each line."
      />
      <Field
        name="fields"
        label="Follow these values"
        typed={typed}
        rows={3}
        placeholder="price=.price"
        hint="NAME=SELECTOR on each line. Each page charts its own."
      />
      {children}
    </div>
  );
}

/** The parameter with which saving leads back to a form. */
export const SAVED = { saved: optional(oneOf('yes')) };

export function Notes({ saved, notes }: { saved?: string; notes: readonly string[] }) {
  return (
    <>
      {saved && <Notice tone="good">Saved. The rules apply to past versions too, which can take a moment.</Notice>}
      {notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
    </>
  );
}

/** A button that posts. */
export function Action(props: {
  to: string;
  seed?: string;
  id?: number;
  disabled?: boolean;
  label?: string;
  class?: string;
  children: Child;
}) {
  return (
    <UnlessReadOnly>
      <form method="post" action={props.to}>
        {props.seed && <input type="hidden" name="seed" value={props.seed} />}
        {props.id && <input type="hidden" name="id" value={props.id} />}
        <button type="submit" class={props.class} disabled={props.disabled} aria-label={props.label}>
          {props.children}
        </button>
      </form>
    </UnlessReadOnly>
  );
}
