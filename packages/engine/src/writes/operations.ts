// A caller's write, checked and encoded at once so that later changes to their objects do not reach it.
import { checkInteger, checkOptions, show } from '../arguments.ts';
import type { PackedPuts } from '../backend.ts';
import { invalid } from '../errors.ts';
import { type Binary, prefixSpan, type Span } from '../keys/binary.ts';
import { columnSpan, EARLIEST, LATEST, rowSpan, versionSpan } from '../keys/cell-key.ts';
import { checkSize, limits } from '../limits.ts';
import { type AnyFilter, type CellTest, compileFilter, isLiteral } from '../reads/filter.ts';
import { spanOf } from '../reads/ranges.ts';
import type { TableIdentity } from '../reads/source.ts';
import type { ColumnType } from '../schema/family.ts';
import type { Family, Layout } from '../schema/layout.ts';
import { exactTime, rangeEnd, rangeStart, type Time } from '../time.ts';

export interface Check {
  readonly test: CellTest;
  /** Where a cell that passes could be. */
  readonly places: readonly { readonly family: string; readonly span: Span }[];
}

export type Step =
  | {
      readonly kind: 'put';
      readonly family: Family;
      readonly column: Binary;
      readonly value: Buffer;
      readonly timestamp?: number;
    }
  /** `column` is set when only some of its versions go. */
  | { readonly kind: 'delete'; readonly family: Family; readonly span: Span; readonly column?: Binary }
  | { readonly kind: 'delete-row' }
  | { readonly kind: 'expect'; readonly family: Family; readonly column: Binary; readonly value: Buffer | undefined }
  | {
      readonly kind: 'increment';
      readonly family: Family;
      readonly type: ColumnType;
      readonly column: Binary;
      readonly by: number;
    }
  | {
      readonly kind: 'append';
      readonly family: Family;
      readonly type: ColumnType;
      readonly column: Binary;
      readonly value: Buffer;
    }
  | {
      readonly kind: 'branch';
      readonly check: Check;
      readonly matched: readonly Step[];
      readonly otherwise: readonly Step[];
    };

/** Steps on one row, in order. */
export interface Operation {
  readonly table: TableIdentity;
  readonly row: Binary;
  readonly steps: readonly Step[];
  readonly bytes: number;
}

export interface AnyMutation {
  readonly delete?: unknown;
  readonly put?: unknown;
  readonly timestamp?: Time;
}

/** A promise or a date has no entries, and would pass for a write of nothing. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Symbol.iterator in value) return false;
  return value.constructor === Object || Object.prototype.toString.call(value) === '[object Object]';
}

function pairsOf(family: string, columns: unknown): Iterable<unknown> {
  if (typeof columns === 'object' && columns !== null && Symbol.iterator in columns)
    return columns as Iterable<unknown>;
  throw invalid(
    `The columns of "${family}" must be an object, a Map or an array of [qualifier, value] pairs, not ${show(columns)}.`,
  );
}

/** Encodes the steps of one row, and refuses them as soon as they outgrow a batch. */
export class OperationBuilder {
  readonly #table: TableIdentity;
  readonly #layout: Layout;
  readonly #row: Binary;
  #bytes = 0;

  constructor(table: TableIdentity, layout: Layout, key: unknown) {
    this.#table = table;
    this.#layout = layout;
    this.#row = layout.rows.encode(key);
  }

  /** The size of the keys and values so far. */
  get bytes(): number {
    return this.#bytes + this.#row.length;
  }

  finish(steps: readonly Step[]): Operation {
    // A copy has no room to grow, which a batch would otherwise hold for each of its rows.
    return { table: this.#table, row: this.#row, steps: steps.slice(), bytes: this.bytes };
  }

  /** With `packed`, the cells go there, and there are no steps. */
  put(cells: unknown, time: Time | undefined, packed?: PackedPuts): Step[] {
    if (!isPlainObject(cells))
      throw invalid(`Cells are written as { family: { qualifier: value } }, not as ${show(cells)}.`);
    const timestamp = time === undefined ? time : exactTime('A timestamp', time);
    const steps: Step[] = [];
    for (const name of Object.keys(cells)) {
      const family = this.#layout.family(name);
      const columns = cells[name];
      const before = this.#bytes;
      if (isPlainObject(columns)) {
        for (const qualifier of Object.keys(columns)) {
          const value = columns[qualifier];
          if (value === undefined && family.columns?.has(qualifier)) continue;
          if (packed) this.#pack(packed, family, qualifier, value, timestamp);
          else steps.push(this.#cell(family, qualifier, value, timestamp));
        }
      } else if (columns !== undefined) {
        for (const pair of pairsOf(name, columns)) {
          if (!Array.isArray(pair) || pair.length !== 2)
            throw invalid(`A column of "${name}" must be a [qualifier, value] pair, not ${show(pair)}.`);
          if (packed) this.#pack(packed, family, pair[0], pair[1], timestamp);
          else steps.push(this.#cell(family, pair[0], pair[1], timestamp));
        }
      }
      if (timestamp !== undefined && this.#bytes > before) this.#table.onTimestamp?.(family, timestamp);
    }
    return steps;
  }

  /** A field that is present and undefined is refused: left out, it would delete more than was meant. */
  delete(what: unknown): Step {
    checkOptions('a delete', what, ['family', 'group', 'qualifier', 'timestamp', 'since', 'until']);
    const selector = what as Record<string, unknown>;
    if (selector.family === undefined)
      throw invalid('A delete needs "family". To delete a whole row, give its key alone.');
    const family = this.#layout.family(selector.family as string);
    const timed = ['timestamp', 'since', 'until'].filter((field) => field in selector);
    if (!('qualifier' in selector)) {
      if (timed.length > 0) throw invalid(`Deleting by "${timed[0]}" needs a "qualifier".`);
      const span =
        'group' in selector
          ? spanOf({ group: selector.group ?? null }, family.qualifiers, (encoded) => this.#row + encoded)
          : rowSpan(this.#row);
      this.#count(span.start.length);
      return { kind: 'delete', family, span };
    }
    if ('group' in selector) throw invalid('A delete takes "group" or "qualifier", not both.');
    const column = this.#column(family, selector.qualifier);
    if (timed.length === 0) return { kind: 'delete', family, span: columnSpan(column) };
    if ('timestamp' in selector && timed.length > 1)
      throw invalid('A delete takes "timestamp", or "since" and "until", not both.');
    const only = 'timestamp' in selector ? exactTime('"timestamp"', selector.timestamp) : undefined;
    const since = only ?? ('since' in selector ? rangeStart('"since"', selector.since) : EARLIEST);
    const until = only ?? ('until' in selector ? rangeEnd('"until"', selector.until) : LATEST);
    return { kind: 'delete', family, span: versionSpan(column, since, until), column };
  }

  mutate(mutation: AnyMutation): Step[] {
    checkOptions('a mutation', mutation, ['delete', 'put', 'timestamp']);
    const deletes =
      mutation.delete === 'row'
        ? [{ kind: 'delete-row' } as const]
        : [mutation.delete ?? []].flat().map((what) => this.delete(what));
    return [...deletes, ...this.put(mutation.put ?? {}, mutation.timestamp)];
  }

  increment(name: string, qualifier: unknown, by: number): Step {
    const { family, type } = this.#typed(name, qualifier, 'increment', ['counter']);
    return {
      kind: 'increment',
      family,
      type,
      column: this.#column(family, qualifier),
      by: checkInteger('An increment', by),
    };
  }

  append(name: string, qualifier: unknown, value: unknown): Step {
    const { family, type } = this.#typed(name, qualifier, 'append', ['text', 'bytes']);
    return { kind: 'append', family, type, column: this.#column(family, qualifier), value: this.#value(type, value) };
  }

  expect(name: string, qualifier: unknown, value: unknown): Step {
    const family = this.#layout.family(name);
    const column = this.#column(family, qualifier);
    return {
      kind: 'expect',
      family,
      column,
      value: value === undefined ? value : this.#value(family.typeOf(qualifier), value),
    };
  }

  branch(conditional: { when: AnyFilter; matched?: AnyMutation; otherwise?: AnyMutation }): Step {
    checkOptions('checkAndMutate()', conditional, ['when', 'matched', 'otherwise']);
    const { when, matched = {}, otherwise = {} } = conditional;
    const test = compileFilter(this.#layout, when);
    const named = typeof when.family === 'string' ? this.#layout.family(when.family) : undefined;
    const span =
      named && isLiteral(when.qualifier) ? prefixSpan(this.#column(named, when.qualifier)) : rowSpan(this.#row);
    const places = (named ? [named] : this.#layout.families).map(({ name }) => ({ family: name, span }));
    return {
      kind: 'branch',
      check: { test, places },
      matched: this.mutate(matched),
      otherwise: this.mutate(otherwise),
    };
  }

  #typed(
    name: string,
    qualifier: unknown,
    verb: string,
    types: readonly string[],
  ): { family: Family; type: ColumnType } {
    const family = this.#layout.family(name);
    const type = family.typeOf(qualifier);
    if (types.includes(type.name)) return { family, type };
    const [kind, place] = family.columns ? ['column', `${name}:${qualifier}`] : ['family', name];
    throw invalid(`${verb}() needs a ${kind} of type ${types.join(' or ')}, and "${place}" holds ${type.name}.`);
  }

  #cell(family: Family, qualifier: unknown, value: unknown, timestamp: number | undefined): Step {
    return {
      kind: 'put',
      family,
      column: this.#column(family, qualifier),
      value: this.#value(family.typeOf(qualifier), value),
      timestamp,
    };
  }

  #pack(packed: PackedPuts, family: Family, qualifier: unknown, value: unknown, timestamp: number | undefined): void {
    const encoded = family.encode(qualifier);
    const { codec, aValue } = family.typeOf(qualifier);
    const bytes = codec.borrow ? codec.borrow(aValue, value) : codec.encode(aValue, value);
    this.#count(this.#row.length + encoded.length + bytes.length);
    packed.add(family.store.id, this.#row, encoded, timestamp, bytes);
  }

  #column(family: Family, qualifier: unknown): Binary {
    const column = this.#row + family.encode(qualifier);
    this.#count(column.length);
    return column;
  }

  #value({ codec, aValue }: ColumnType, value: unknown): Buffer {
    const bytes = codec.encode(aValue, value);
    this.#count(bytes.length);
    return bytes;
  }

  #count(bytes: number): void {
    this.#bytes += bytes;
    checkSize('A write', this.#bytes, limits.batchBytes);
  }
}
