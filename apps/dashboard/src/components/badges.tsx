import { isGone, isSuccess } from '@webtable/content/http';
import type { Weighed } from '@webtable/history';
import type { Child } from 'hono/jsx';

export type Tone = 'plain' | 'good' | 'info' | 'warn' | 'bad' | 'moved';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: Child }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

function statusTone(status: number | undefined): Tone {
  if (status === undefined) return 'warn';
  if (isSuccess(status) || status === 304) return 'good';
  return status < 400 ? 'moved' : isGone(status) ? 'bad' : 'warn';
}

/** Without a status, there was no response. */
export function StatusBadge({ status }: { status: number | undefined }) {
  return <Badge tone={statusTone(status)}>{status ?? 'failed'}</Badge>;
}

/** An outcome is a status, or a word for why there was no response. */
export const outcomeTone = (outcome: string): Tone => statusTone(Number(outcome) || undefined);

export function OutcomeBadge({ outcome }: { outcome: string | undefined }) {
  return outcome ? <Badge tone={outcomeTone(outcome)}>{outcome}</Badge> : <Badge>not fetched</Badge>;
}

const CHANGE_TONES: Readonly<Record<string, Tone>> = {
  new: 'good',
  back: 'good',
  changed: 'info',
  moved: 'moved',
  gone: 'bad',
  blocked: 'warn',
  unreachable: 'warn',
};

export const changeTone = (kind: string | undefined): Tone => CHANGE_TONES[kind ?? ''] ?? 'plain';

export function ChangeBadge({ kind }: { kind: string }) {
  return <Badge tone={changeTone(kind)}>{kind}</Badge>;
}

/** A change's weight, with the reason as its tooltip. */
export function WeightBadge({ weight, reason }: Weighed) {
  return (
    <span class={`badge ${weight === 'major' ? 'info' : 'plain'}`} title={reason}>
      {weight}
    </span>
  );
}
