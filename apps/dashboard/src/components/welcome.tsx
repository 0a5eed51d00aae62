import { UnlessReadOnly } from './forms.tsx';
import { Link } from './navigation.tsx';
import { Empty } from './panels.tsx';

/** Stands in for any screen until something is stored. */
export function Welcome({ location }: { location: string }) {
  return (
    <Empty title="Nothing is stored yet" main>
      <UnlessReadOnly>
        <p>Crawl a site, and its pages appear here as they arrive. Crawl it again later to see what changed.</p>
        <p>
          <Link to="/crawls" class="button primary">
            Start a crawl
          </Link>
        </p>
        <pre class="commands">{'webtable crawl https://example.org/\nwebtable import archive.warc.gz'}</pre>
        <p class="muted">
          This dashboard reads <code>{location}</code>.
        </p>
      </UnlessReadOnly>
    </Empty>
  );
}
