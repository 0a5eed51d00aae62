import { WebtableError } from '@webtable/engine';

export function invalid(message: string): WebtableError {
  return new WebtableError('INVALID_ARGUMENT', message);
}

export function notFound(message: string): WebtableError {
  return new WebtableError('NOT_FOUND', message);
}

/** What someone typed, quoted and cut short for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}
