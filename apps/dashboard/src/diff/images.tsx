// An image that was replaced at its URL is a change of the pages that show it, though they have no new version.
import { pageKey } from '@webtable/engine/web';
import type { Difference, History } from '@webtable/history';
import { Card, Empty, Link, shortUrl, Time } from '../components/index.ts';
import { pageHref, replayHref } from '../components/links.ts';

/** The page's change in the millisecond that ends at this time, if it is one of those. */
export async function imagesReplaced(history: History, url: string, time: number | undefined) {
  if (time === undefined) return undefined;
  const under = [{ from: pageKey(url), to: pageKey(url) }];
  const [change] = await history
    .changes({ under, until: time, since: time - 999, weight: 'minor', limit: 1 })
    .toArray();
  const difference = change && (await history.difference(url, change.time));
  if (!change || !difference?.replacedImages) return undefined;
  const kept = difference.replacedImages.map(async (image) => ({
    ...image,
    isKept: (await history.pages.version(image.url, image.from)) !== undefined,
  }));
  return { weight: change.weight, reason: change.reason, replacedImages: await Promise.all(kept) };
}

type Image = NonNullable<Difference['replacedImages']>[number] & { readonly isKept: boolean };

function Picture({ url, time, label }: { url: string; time: number; label: string }) {
  return (
    <div>
      <p>
        <b>{label}</b> <Time value={time} />
      </p>
      <img src={replayHref(url, time, 'id_')} alt={`${label} it was replaced`} loading="lazy" />
    </div>
  );
}

export function ReplacedImages({ images }: { images: readonly Image[] }) {
  return (
    <>
      {images.map(({ url, from, to, isKept }) => (
        <Card title={<Link to={pageHref(url, to)}>{shortUrl(url)}</Link>} flush>
          <div class="rendered">
            {isKept ? (
              <Picture url={url} time={from} label="Before" />
            ) : (
              <Empty title="The earlier image is no longer kept" />
            )}
            <Picture url={url} time={to} label="After" />
          </div>
        </Card>
      ))}
    </>
  );
}
