import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolverFor, resolveUrl } from './urls.ts';

test('a resolver for one base agrees with the URL parser on any reference', () => {
  const pieces = ['/', '/', '../', './', '..', '.', 'a', 'b.html', '~c', '-', '_', '?', '#', '=', '&', '+', ','];
  const odd = [':', '%2e', '%7e', ' ', '\\', "'", 'é', '@', '\n'];
  const reference = fc
    .array(fc.constantFrom(...pieces, ...pieces, ...odd), { maxLength: 7 })
    .map((all) => all.join(''));
  const base = fc.constantFrom(
    ...['http://a/', 'https://a.org', 'https://a.org/x/y/z.html', 'http://a.org:81/x//y/?p=/q/r', 'https://[::1]/x/'],
    ...['HTTPS://me:pw@A.org./%7e/x/../y#/z', 'ftp://a.org/x/', 'nonsense'],
  );
  fc.assert(
    fc.property(base, reference, (from, to) => {
      expect(resolverFor(from)(to)).toBe(resolveUrl(to, from));
    }),
    { seed: 1, numRuns: 20_000 },
  );
});
