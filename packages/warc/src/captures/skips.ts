/** Why a capture was left out, in words that follow a count. */
export const SKIP_REASONS = Object.freeze({
  'not-http': 'not of an http or https URL',
  'not-get': 'in answer to a request other than GET',
  'long-url': 'with a URL past the limit',
  'too-large': 'larger than the limit for a body',
  'huge-header': 'with a header past the limit',
  truncated: 'cut short when archived',
  partial: 'with only a part of a file (status 206)',
  'no-body': 'saved without a body; save the HAR with its content',
  'no-response': 'of requests that got no response',
  cached: 'that the browser answered by itself, with no date from the server',
  segmented: 'split into segments',
  'bad-encoding': 'in a content encoding that could not be undone',
  unreadable: 'without a readable date or HTTP response',
  'bad-digest': 'damaged, as their digests show',
  unresolved: 'waiting for the captures that they repeat; import those to complete them',
});

export type SkipReason = keyof typeof SKIP_REASONS;

/** Thrown to leave one record out. */
export class Skip extends Error {
  readonly reason: SkipReason;

  constructor(reason: SkipReason, message: string = reason) {
    super(message);
    this.reason = reason;
  }
}
