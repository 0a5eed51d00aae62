import { invalid, parseAddress, quote } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { parseTime } from '@webtable/history';
import { limits } from '../limits.ts';

/** Reads one parameter, which is undefined if it is missing or empty. Throws `INVALID_ARGUMENT` with the reason. */
export type Param<T> = (value: string | undefined) => T;
export type Params = Readonly<Record<string, Param<unknown>>>;
export type ValuesOf<P extends Params> = { readonly [Name in keyof P]: ReturnType<P[Name]> };

export function optional<T>(read: (value: string) => T): Param<T | undefined> {
  return (value) => (value === undefined ? undefined : read(value));
}

export function required<T>(param: Param<T | undefined>): Param<T> {
  return (value) => {
    if (value === undefined) throw invalid('It is missing.');
    return param(value) as T;
  };
}

export const text: Param<string | undefined> = (value) => value;

/** A URL or a domain, as it was typed. */
export const address = optional((value) => parseAddress(value) && value.trim());

/** The first or last microsecond of the last unit stated. */
export const time = (edge: 'start' | 'end'): Param<number | undefined> => optional((value) => parseTime(value, edge));

export function integer(min: number, max: number, fallback: number): Param<number> {
  return (value = String(fallback)) => {
    if (/^-?\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw invalid(`${quote(value)} is not a whole number from ${min} to ${max}.`);
  };
}

/** The first choice is the default. */
export function oneOf<const T extends string>(...choices: readonly [T, ...T[]]): Param<T> {
  return (value = choices[0]) => {
    if (choices.includes(value as T)) return value as T;
    throw invalid(`${quote(value)} is not one of: ${choices.join(', ')}.`);
  };
}

export const flag = optional((value) => oneOf('true', 'false')(value) === 'true');

/** The parameters of a list. */
export const paging = { cursor: text, limit: integer(1, limits.maxListItems, limits.listItems) } as const;

/** An error that names the parameter, and is answered with a 400. */
export class BadParameter extends WebtableError {
  readonly parameter: string;
  readonly reason: string;

  constructor(parameter: string, reason: string) {
    super('INVALID_ARGUMENT', `Bad parameter "${parameter}": ${reason}`);
    this.parameter = parameter;
    this.reason = reason;
  }
}

export const badParameter = (name: string, reason: string): BadParameter => new BadParameter(name, reason);

/** A program that misspells a parameter would otherwise get a good answer to another question. */
export function refuseOthers(names: readonly string[], given: Readonly<Record<string, unknown>>): void {
  const other = Object.keys(given).find((name) => given[name] && name !== 'token' && !names.includes(name));
  if (other !== undefined)
    throw badParameter(other.slice(0, 100), `This route does not take it. It takes ${names.join(', ') || 'none'}.`);
}

/** Runs a check whose refusal is the fault of one parameter. */
export function blaming<T>(name: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof WebtableError ? badParameter(name, error.message) : error;
  }
}

/** Reads a query or a form. Names that are not in `params` are ignored. */
export function readParams<P extends Params>(params: P, given: Readonly<Record<string, unknown>>): ValuesOf<P> {
  const read = ([name, param]: [string, Param<unknown>]): [string, unknown] => {
    const value = given[name] || undefined;
    if (value !== undefined && (typeof value !== 'string' || value.length > limits.parameterChars))
      throw badParameter(name, `It must be text of at most ${limits.parameterChars} characters.`);
    return [name, blaming(name, () => param(value))];
  };
  return Object.fromEntries(Object.entries(params).map(read)) as ValuesOf<P>;
}
