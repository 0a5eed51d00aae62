export interface Look {
  readonly isParsed: boolean;
  /** It changes with the page's elements and words, but not with attributes or digits, which clocks and animations alter. */
  readonly digest: number;
  readonly textLength: number;
  readonly match: 'found' | 'missing' | 'invalid';
  readonly tookMs: number;
}

export function lookAtPage(selector?: string): Look {
  const began = performance.now();
  let digest = 0;
  let textLength = 0;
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
  return { isParsed: document.readyState !== 'loading', digest, textLength, match, tookMs: performance.now() - began };
}
