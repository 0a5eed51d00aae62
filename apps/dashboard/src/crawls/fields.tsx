import { checkSelector } from '@webtable/content';
import { formatAge, invalid, parseAgeMs, quote } from '@webtable/content/input';
import type { Child } from 'hono/jsx';
import { integer, optional } from '../shell/params.ts';

/** What a form holds, as it was typed. */
export type Typed = Readonly<Record<string, string | undefined>>;

export const count = (min: number) => optional((value) => integer(min, Number.MAX_SAFE_INTEGER, min)(value.trim()));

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

export function selectors(value: string | undefined): string[] {
  const list = lines(value);
  for (const selector of list) checkSelector(selector);
  return list;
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
  const shared = { id: `field-${name}`, name, placeholder, spellcheck: false, autocapitalize: 'off' as const };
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
      {hint && <small>{hint}</small>}
    </label>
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
    <form method="post" action={props.to}>
      {props.seed && <input type="hidden" name="seed" value={props.seed} />}
      {props.id && <input type="hidden" name="id" value={props.id} />}
      <button type="submit" class={props.class} disabled={props.disabled} aria-label={props.label}>
        {props.children}
      </button>
    </form>
  );
}
