// JSONPath as RFC 9535 has it. A query's work is counted in steps and not by the clock, so that a body is read the same
// way on a busy machine.
import { FunctionExpressionType, JSONPathEnvironment, type JSONValue } from 'json-p3';
import { RE2JS } from 're2js';
import { invalid, quote } from '../input/errors.ts';
import { limits } from './limits.ts';
import { isContainer, type Json, longNumberIn } from './parse-json.ts';

/** The names and indexes that lead from the root to a value. */
export type Location = readonly (string | number)[];

/** The library's own `match` and `search` backtrack, which one short pattern can make last for hours. */
function environmentWith(spend: (steps: number) => void): JSONPathEnvironment {
  const environment = new JSONPathEnvironment({ maxRecursionDepth: limits.depth + 3 });
  const compiled = new Map<string, RE2JS | undefined>();
  const compile = (pattern: string): RE2JS | undefined => {
    if (compiled.has(pattern)) return compiled.get(pattern);
    compiled.set(pattern, undefined);
    try {
      if (pattern.length <= limits.pathChars) compiled.set(pattern, RE2JS.compile(pattern));
    } catch {
      // The RFC has a pattern that is not valid match nothing.
    }
    spend(pattern.length + 10 * (compiled.get(pattern)?.programSize() ?? 0));
    return compiled.get(pattern);
  };
  for (const [name, method] of [
    ['match', 'matches'],
    ['search', 'find'],
  ] as const)
    environment.functionRegister.set(name, {
      argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
      returnType: FunctionExpressionType.LogicalType,
      call(text: unknown, pattern: unknown): boolean {
        const expression = typeof pattern === 'string' && compile(pattern);
        if (typeof text !== 'string' || !expression) return false;
        spend(text.length * Math.ceil(expression.programSize() / 100));
        return expression.matcher(text)[method]();
      },
    });
  return environment;
}

/** Throws unless the text is a JSONPath. */
export function checkJsonPath(path: string): void {
  if (path.length > limits.pathChars)
    throw invalid(`${quote(path)} is longer than the limit of ${limits.pathChars} characters for a JSONPath.`);
  try {
    environmentWith(() => {}).compile(path.trim());
  } catch (error) {
    const cause = (error as Error).message.replace(/ \('.*':\d+\)$/s, '');
    throw invalid(`${quote(path)} is not a JSONPath, such as "$.price" or "$.items[*].id": ${cause}.`);
  }
}

/** Where a path leads in a body of `chars` characters. Undefined if it is no JSONPath, or takes too many steps. */
export function locate(path: string, root: Json, chars: number): Location[] | undefined {
  let left = limits.pathSteps + limits.pathStepsPerChar * chars;
  const spend = (steps: number): void => {
    left -= steps;
    if (left < 0) throw new RangeError('Too many steps');
  };
  const counting: ProxyHandler<object> = {
    get(target, name) {
      const value = Reflect.get(target, name);
      // Strings are compared in time that grows with their length.
      if (name !== 'length') spend(typeof value === 'string' ? 1 + (value.length >> 8) : 1);
      return counted(value);
    },
    ownKeys(target) {
      const names = Reflect.ownKeys(target);
      spend(names.length);
      return names;
    },
  };
  const counted = (value: unknown): unknown => {
    const digits = longNumberIn(value);
    return digits ? Number(digits) : isContainer(value) ? new Proxy(value, counting) : value;
  };
  try {
    const nodes = environmentWith(spend).lazyQuery(path.trim(), counted(root) as JSONValue);
    return Array.from(nodes, ({ location }) => {
      spend(location.length >> 3);
      return location;
    });
  } catch {
    return undefined;
  }
}
