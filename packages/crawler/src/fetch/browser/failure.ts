import type { DrawFailure } from './drawing.ts';

/** Ends a drawing without a page. */
export class Failure extends Error {
  readonly code: DrawFailure;

  constructor(code: DrawFailure, message: string) {
    super(message);
    this.code = code;
  }
}
