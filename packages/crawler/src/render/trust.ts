// Whether a drawing may stand for its page. Healthy pages have problems too, such as a tracker that never loads, so a
// drawing is refused only if a problem is new and something has gone from the page, or if the page shows next to nothing.
import type { Analysis } from '@webtable/content';
import { isGone } from '@webtable/content/http';
import type { Drawing, DrawProblem, MadeRequest } from '../fetch/browser/drawing.ts';
import { Fault } from '../fetch/faults.ts';
import { domainOf } from '../sites/scope.ts';
import { shapeOf } from '../traps/depth-probes.ts';
import { digestOf, lengthOf, wordsOnlyIn } from './additions.ts';
import { lastingUrl } from './cache-busters.ts';
import { limits } from './limits.ts';

export interface Evidence {
  readonly url: string;
  readonly drawing: Drawing;
  readonly drawn: Analysis;
  /** The page's last drawing, with the problems that it had. */
  readonly earlier: Analysis | undefined;
  readonly usualProblems: readonly string[];
  /** How many characters the drawing added to the served page. */
  readonly added: number;
  readonly looksEmpty: boolean;
  /** Whether the page as served says something else than it did, so that someone has edited it. */
  readonly isEdited: boolean;
  /** How many visits in a row have failed. */
  readonly failures: number;
  /** The user has left these out, so their absence is no fault. */
  readonly excluded: (url: string) => boolean;
}

export interface Trust {
  /** Why the drawing must not be stored. */
  readonly refusal?: string;
  /** What the user should know of one that is stored. */
  readonly doubt?: string;
  /** Whether the page's own content may have failed to load, so that the drawing cannot show that it needs none. */
  readonly isInconclusive: boolean;
  /** To be given as `usualProblems` next time. */
  readonly problems: readonly string[];
}

interface Problem extends DrawProblem {
  readonly key: string;
  /** It concerns a request to the page's own domain. */
  readonly isOwn: boolean;
  /** It is the kind of request that brings content, and not a tracker's script or report. */
  readonly isSerious: boolean;
  /** The server said that the data does not exist, which may be the truth about the page. */
  readonly isMissing: boolean;
  /** The server or the network is in trouble, or the request was forbidden. */
  readonly isOutage: boolean;
}

const LOOKS_ONLY = new Set<DrawProblem['code']>(['image-unreadable', 'screenshot-cut', 'screenshot-failed']);
const OF_DATA = new Set<DrawProblem['code']>(['data-failed', 'data-unanswered']);

/** A line that stands in for content that is yet to come, or that will not. */
const LOADING = /^\W*(?:loading|please wait)(?:.{0,30}(?:…|\.\.\.))?\W*$/i;
const APOLOGY = /(?:could ?n[o'’]t|can ?not|failed to|unable to|error) (?:be )?(?:load|fetch)|went wrong|try again/i;

const statusOf = ({ result }: MadeRequest): number | undefined =>
  typeof result === 'object' && !(result instanceof Fault) ? result.status : undefined;
const identityOf = ({ method, url, body }: MadeRequest): string =>
  digestOf([method, lastingUrl(url), body?.toString('latin1')]);

function problemsOf({ url: page, drawing, excluded }: Evidence): Problem[] {
  const domain = domainOf(new URL(page).hostname);
  const answered = new Set(drawing.requests.filter((made) => (statusOf(made) ?? 400) < 400).map(identityOf));
  const hasLeft = drawing.problems[0]?.code === 'left';
  return drawing.problems.flatMap((problem) => {
    const { code, url, message, request } = problem;
    const { method, result } = request ?? {};
    const status = request && statusOf(request);
    if (code === 'left' || (hasLeft && result === 'unanswered')) return [];
    // A request that failed may have been made again, and answered.
    if (LOOKS_ONLY.has(code) || (url && excluded(url)) || (request && answered.has(identityOf(request)))) return [];
    const isOwn = url !== undefined && domainOf(new URL(url).hostname) === domain;
    const isData = OF_DATA.has(code);
    return {
      ...problem,
      key: digestOf([code, method, shapeOf(url ?? message), shapeOf(request?.body?.toString('latin1') ?? '')]),
      isOwn,
      isSerious:
        code === 'too-many-requests' ||
        (result !== 'refused' && (isData ? isOwn || method === 'GET' : isOwn && code !== 'style-failed')),
      isMissing: isData && status !== undefined && isGone(status),
      isOutage: result instanceof Fault || status === 429 || (status ?? 0) >= 500,
    };
  });
}

function refusalOf(evidence: Evidence, problems: readonly Problem[]): string | undefined {
  const { drawn, earlier, usualProblems, added, looksEmpty, failures } = evidence;
  const unmatched = problems.find(({ code }) => code === 'wait-for');
  if (unmatched) return unmatched.message;
  const isBlank = looksEmpty && added === 0;
  const isPatient = failures < limits.doubtedVisits;
  const length = lengthOf(drawn.lines);
  const isNew = (line: string): boolean => length < limits.littleText && !earlier?.lines.includes(line);
  const loading = drawn.lines.find((line) => LOADING.test(line) && isNew(line));
  if (loading && (earlier ? wordsOnlyIn(earlier, drawn).length > 0 : looksEmpty && problems.length > 0))
    return `It still said ${JSON.stringify(loading)} when it was read. ${problems[0]?.message ?? ''}`.trim();
  if (!earlier) {
    const fault = isBlank
      ? problems[0]
      : problems.find(({ isOwn, isSerious, isOutage }) => isOwn && isSerious && isOutage && added < limits.littleText);
    return fault && `${isBlank ? 'The page came out empty. ' : ''}${fault.message}`;
  }
  if (wordsOnlyIn(earlier, drawn).length === 0) return undefined;
  if (isBlank && (problems[0] || isPatient)) return `The page came out empty. ${problems[0]?.message ?? ''}`.trim();
  const hasShrunk = length < 0.8 * lengthOf(earlier.lines);
  const cause = problems.find(
    ({ key, isSerious, isMissing }) => !usualProblems.includes(key) && (isMissing ? isPatient : isSerious || hasShrunk),
  );
  if (cause) return `Some of the page's text is missing. ${cause.message}`;
  if (evidence.isEdited) return undefined;
  const apology = drawn.lines.find((line) => APOLOGY.test(line) && isNew(line));
  if (apology && !problems.some(({ isMissing }) => isMissing))
    return `Its text has given way to ${JSON.stringify(apology)}.`;
  const hasCollapsed = length < limits.littleText && lengthOf(earlier.lines) >= Math.max(limits.littleText, 2 * length);
  return hasCollapsed && isPatient
    ? `Most of the page's text has gone. That is believed once ${limits.doubtedVisits + 1} visits in a row have found it so.`
    : undefined;
}

export function trustIn(evidence: Evidence): Trust {
  const problems = problemsOf(evidence).sort((a, b) => Number(b.isSerious) - Number(a.isSerious));
  const isShort = evidence.added < limits.littleText;
  const doubted =
    problems.find(({ isSerious, isMissing }) => isSerious && !isMissing) ??
    problems.find(({ code, key, isSerious }) =>
      code === 'unsettled' || (isSerious && isShort) ? !evidence.usualProblems.includes(key) : false,
    ) ??
    evidence.drawing.problems.find(({ code }) => LOOKS_ONLY.has(code));
  const isBlank = evidence.looksEmpty && evidence.drawn.lines.length === 0;
  return {
    refusal: refusalOf(evidence, problems),
    doubt:
      doubted?.message ?? (isBlank ? 'It has no text even when drawn. If that comes late, use --wait-for.' : undefined),
    isInconclusive: problems.some(({ isOwn, isSerious, isMissing }) => isOwn && isSerious && !isMissing),
    problems: [...new Set(problems.map(({ key }) => key))].slice(0, limits.problemsKept),
  };
}
