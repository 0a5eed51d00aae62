/**
 * The text for a `<style>` that does what the sheet does now. It is undefined for a linked sheet that can stay a link.
 * `source` is the text of the `<style>` that the sheet came from, if it did.
 */
export function cssOf(sheet: CSSStyleSheet, source?: string): string | undefined {
  const rulesOf = (from: CSSStyleSheet): string[] => Array.from(from.cssRules, ({ cssText }) => cssText);
  let rules: string[];
  try {
    rules = rulesOf(sheet);
  } catch {
    // It is from another origin.
    return source;
  }
  let css = rules.join('\n');
  const { href } = sheet;
  if (source?.trim()) {
    // Writing rules out loses some, such as a shorthand with a variable, so the source is kept unless a script has altered it.
    const parsed = new CSSStyleSheet();
    parsed.replaceSync(source);
    if (rulesOf(parsed).join('\n') === rules.filter((rule) => !rule.startsWith('@import')).join('\n')) css = source;
  } else if (href && sheet.ownerNode?.nodeName === 'LINK') {
    if (!href.startsWith('blob:') && !css.includes(':defined')) return undefined;
    css = css.replace(/url\("(?!#|data:)([^"]*)"\)/g, (whole, to) =>
      URL.canParse(to, href) ? `url("${new URL(to, href)}")` : whole,
    );
  }
  // With no script running, no custom element is defined.
  return css.replace(/(?<!\\):defined\b/g, ':is(:defined,[data-webtable-defined])').replace(/<(?=\/style)/gi, '\\3c ');
}
