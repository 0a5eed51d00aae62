export interface Look {
  readonly isParsed: boolean;
  /** It changes with the page's elements and words, but not with attributes or digits, which clocks and animations alter. */
  readonly digest: number;
  /** It changes with the page's digits. */
  readonly digits: number;
  /** Whether it shows no more than a word such as "Loading" somewhere. */
  readonly saysLoading: boolean;
  /** Whether an element that is shown has `aria-busy`. */
  readonly isBusy: boolean;
  readonly textLength: number;
  readonly match: 'found' | 'missing' | 'invalid';
  readonly tookMs: number;
}

export function lookAtPage(selector?: string): Look {
  const began = performance.now();
  let digest = 0;
  let digits = 0;
  let textLength = 0;
  let saysLoading = false;
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (!(node instanceof Text)) {
        digest = (Math.imul(digest, 31) + 1) | 0;
        const { shadowRoot } = node as Element;
        if (shadowRoot instanceof ShadowRoot) roots.push(shadowRoot);
      } else if (!/^(?:script|style|noscript)$/.test(node.parentElement?.localName ?? '')) {
        const words = node.data.replace(/[\d\s.,:]+/g, '');
        textLength += words.length;
        for (const digit of node.data.match(/\d/g) ?? []) digits = (Math.imul(digits, 31) + Number(digit) + 1) | 0;
        if (/^\s*(?:loading|please wait)(?:.{0,30}(?:…|\.\.\.))?\W*$/i.test(words.length < 50 ? node.data : ''))
          saysLoading ||= node.parentElement?.checkVisibility() ?? true;
        for (let at = 0; at < words.length; at++) digest = (Math.imul(digest, 31) + words.charCodeAt(at)) | 0;
      }
    }
  }
  let match: Look['match'];
  try {
    match = selector && roots.some((root) => root.querySelector(selector)) ? 'found' : 'missing';
  } catch {
    match = 'invalid';
  }
  const isBusy = roots.some((root) =>
    [...root.querySelectorAll('[aria-busy=true]')].some((one) => one.checkVisibility()),
  );
  return {
    isParsed: document.readyState !== 'loading',
    digest,
    digits,
    saysLoading,
    isBusy,
    textLength,
    match,
    tookMs: performance.now() - began,
  };
}
