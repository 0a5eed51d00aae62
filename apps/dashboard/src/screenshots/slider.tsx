import type { Child } from 'hono/jsx';
import { Empty, Notice, plural, Time } from '../components/index.ts';
import type { ComparedScreenshots, Picture } from './compare.ts';
import { SCRIPT_PATH } from './script.ts';

type Side = 'before' | 'after';

const LABELS = { before: 'Before', after: 'After' } as const;
const VIEWS = { before: 'Before', both: 'Both', after: 'After' } as const;
/** How many regions have a link that scrolls to them. */
const LINKED_REGIONS = 12;

const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(3)}%`;

function Layer({ side, picture, widest }: { side: Side; picture: Picture; widest: number }) {
  const { src, width, height, regions = [] } = picture;
  return (
    <div class={`screenshot-${side}`}>
      <div style={{ width: percent(width, widest) }}>
        <img src={src} width={width} height={height} alt={`The page ${side}`} />
        {regions.map((region, index) => (
          <span
            id={`${side}-${index + 1}`}
            class="screenshot-region"
            style={{
              left: percent(region.x, width),
              top: percent(region.y, height),
              width: percent(region.width, width),
              height: percent(region.height, height),
            }}
          />
        ))}
      </div>
    </div>
  );
}

function Caption({ side, picture: { time, regions } }: { side: Side; picture: Picture }) {
  return (
    <p class={side === 'before' ? 'bad' : 'good'}>
      <b>{LABELS[side]}</b> <Time value={time} />
      {regions && <span>{plural(regions.length, 'region')} marked</span>}
      {regions?.slice(0, LINKED_REGIONS).map((_, index) => (
        <a href={`#${side}-${index + 1}`} aria-label={`Region ${index + 1} ${side}`}>
          {index + 1}
        </a>
      ))}
    </p>
  );
}

function Controls({ script }: { script: boolean }) {
  return (
    <div class="screenshot-controls">
      <div role="radiogroup" aria-label="Which screenshot to show">
        {Object.entries(VIEWS).map(([view, label]) => (
          <label>
            <input type="radio" name="screenshot-view" value={view} checked={view === 'both'} /> {label}
          </label>
        ))}
      </div>
      <label>
        <input type="checkbox" checked /> Mark what differs
      </label>
      {script && <input type="range" min="0" max="100" step="0.5" value="50" aria-label="Divider" hidden />}
    </div>
  );
}

function verdictOf({ before, after }: ComparedScreenshots): Child {
  if (before?.regions?.length !== 0 || after?.regions?.length !== 0) return undefined;
  return before.digest === after.digest
    ? 'The two screenshots are identical.'
    : 'No region differs, except in spacing.';
}

/** Two screenshots, one over the other, with a divider. Buttons move it without script, and a slider with it. */
export function ScreenshotSlider({
  screenshots,
  script = true,
}: {
  screenshots: ComparedScreenshots;
  script?: boolean;
}) {
  const { before, after, problems } = screenshots;
  if (!before && !after)
    return (
      <Empty title="No screenshots to compare">
        <p>{problems.join(' ')}</p>
        <p>
          A crawl with <code>--screenshots</code> keeps one of each changed version.
        </p>
      </Empty>
    );
  const sides = (['before', 'after'] as const).flatMap((side) => {
    const picture = screenshots[side];
    return picture ? [{ side, picture }] : [];
  });
  const widest = Math.max(before?.width ?? 0, after?.width ?? 0);
  const [isPair, verdict] = [sides.length === 2, verdictOf(screenshots)];
  return (
    <div class={isPair ? 'screenshots pair' : 'screenshots'} style={{ '--width': `${widest}px` }}>
      {problems.map((problem) => (
        <Notice tone="warn">{problem}</Notice>
      ))}
      {verdict && <Notice>{verdict}</Notice>}
      <div class="screenshot-captions">
        {sides.map((each) => (
          <Caption {...each} />
        ))}
      </div>
      {isPair && <Controls script={script} />}
      <section class="screenshot-window" tabindex={0} aria-label="Screenshots">
        <div class="screenshot-layers">
          {sides.map((each) => (
            <Layer {...each} widest={widest} />
          ))}
        </div>
      </section>
      {isPair && script && <script type="module" src={SCRIPT_PATH} />}
    </div>
  );
}
