// The seam between the outbox and the network.
import type { AlertSettings } from '../settings.ts';

/** Sends one POST, and follows no redirect. If it rejects, the message is a sentence that names no more than the host. */
export type Post = (
  url: URL,
  request: { readonly headers: Record<string, string>; readonly body: string; readonly signal: AbortSignal },
) => Promise<{ readonly status: number; readonly retryAfterMs?: number }>;

export interface Transport extends AlertSettings {
  /** In place of `fetch`. A crawl gives its own, which goes through the proxy. */
  readonly post?: Post;
  /** More certificate authorities to trust for mail, as PEM. */
  readonly extraCa?: string;
  readonly signal?: AbortSignal;
}

/** Why a message was not taken. */
export interface Refusal {
  /** Sentences without a secret. */
  readonly why: string;
  /**
   * - `passing`, `timeout`: a fault that may pass by itself, or no answer in time.
   * - `settings`: this process lacks a setting, which another may have.
   * - `target`, `message`: the target takes nothing as it is set up, or refuses just this message.
   * - `recipient`: some recipients were refused. The others have it.
   */
  readonly cause: 'passing' | 'timeout' | 'settings' | 'target' | 'message' | 'recipient';
  readonly retryAfterMs?: number;
  /** If the mail server turned recipients away: those to try again, and a sentence for each that it refused for good. */
  readonly recipients?: { readonly deferred: readonly string[]; readonly refusals: readonly string[] };
}

/** A message in the form that one kind of target takes. It is JSON unless its headers say otherwise. */
export interface Payload {
  readonly body: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string>>;
}
