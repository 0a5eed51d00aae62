// A URL may be mistyped, cut short or taken for a path by the time that a message quotes it.
import { showLocation } from '@webtable/engine';

/** To the next space, less the punctuation of the sentence around it. */
const CLUSTER_URL = /\b(mongo[\w+]*:\/+|mongodb(?:\+srv)?:)(\S*?)(?=['".,:;)]*(?:\s|$))/gi;
/** A colon that no port follows. */
const CUT_PASSWORD = /^[^/[:]*:(?!\d+(?:[,/?]|$))/;
const USER_AND_PASSWORD = /(:\/+)[^\s/@:]*:[^\s/]*@/g;
/** In an argument, whose end is known, a password may have spaces and the URL may lack its scheme. */
const GIVEN_PASSWORD = /(?:^|[=/])[^:/@\s]+(:[^/].*@)/s;
const WEB_URL = /^(?:--[\w-]+=)?https?:\/\//i;

function shown(_: string, scheme: string, rest: string): string {
  const place = showLocation(`mongodb://${rest}`).slice('mongodb://'.length);
  return scheme + (CUT_PASSWORD.test(place) ? '…' : place);
}

/** The message without the user and password of any URL, or the options of a cluster's. `given` is what the user typed. */
export function redact(
  message: string,
  given: readonly string[] = [...process.argv.slice(2), process.env.WEBTABLE_DB ?? ''],
): string {
  return given
    .flatMap((text) => (WEB_URL.test(text) ? [] : (GIVEN_PASSWORD.exec(text)?.[1] ?? [])))
    .reduce((text, password) => text.replaceAll(password, ':…@'), message)
    .replace(CLUSTER_URL, shown)
    .replace(USER_AND_PASSWORD, '$1');
}
