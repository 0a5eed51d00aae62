// Brings a page to rest, so that two drawings of it look the same.

/** Each animation jumps to its end, or back to its start if it has no end. */
export function stopAnimations(...closedRoots: ShadowRoot[]): void {
  const roots: (Document | ShadowRoot)[] = [document, ...closedRoots];
  for (const root of roots) {
    for (const { shadowRoot } of Array.from(root.querySelectorAll('*')))
      if (shadowRoot instanceof ShadowRoot) roots.push(shadowRoot);
    for (const animation of root.getAnimations()) {
      try {
        animation.finish();
        // What a script's animation leaves behind is in no style sheet.
        const isScripted = !(animation instanceof CSSAnimation || animation instanceof CSSTransition);
        if (isScripted && /forwards|both/.test(animation.effect?.getTiming().fill ?? '')) animation.commitStyles();
      } catch {
        animation.cancel();
      }
    }
  }
}

export function hideCaret(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { caret-color: transparent !important }');
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}
