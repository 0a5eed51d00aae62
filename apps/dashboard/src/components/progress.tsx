import type { Tone } from './badges.tsx';
import { Card, Empty } from './panels.tsx';

/** `share` is from 0 to 1. It stands beside a number that says the same. */
export function Bar({ share, tone }: { share: number; tone?: Tone }) {
  return (
    <span class={`bar ${tone ?? ''}`} aria-hidden="true">
      <span style={`width:${(100 * Math.min(1, share)).toFixed(1)}%`} />
    </span>
  );
}

/** Stands in for a report until it is ready. Put it within an element that has `data-live="always"`. */
export function InProgress({ what, progress }: { what: string; progress: number }) {
  return (
    <Card flush>
      <div class="working" role="status">
        <Empty title={`${what} is being prepared`}>
          <Bar share={progress} />
          <p>
            {Math.floor(100 * progress)}% done. <noscript>Reload this page to see how far it has come.</noscript>
          </p>
        </Empty>
      </div>
    </Card>
  );
}
