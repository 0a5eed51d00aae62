import type { pictureOf as PictureOf } from './pictures.ts';
import type { cssOf as CssOf } from './styles.ts';

export interface Serialised {
  /** Undefined if it is longer than `maxCharacters`. */
  readonly html: string | undefined;
  readonly url: string;
  /** How many canvases and blob images could not be read. */
  readonly unreadable: number;
}

/** Writes the page as HTML that looks the same with no script running, once it is served from `url`. It alters nothing. */
export async function serialisePage(
  { url, maxCharacters }: { url: string; maxCharacters: number },
  cssOf: typeof CssOf,
  pictureOf: typeof PictureOf,
  ...closedRoots: ShadowRoot[]
): Promise<Serialised> {
  type Attributes = Map<string, string>;
  const XHTML = 'http://www.w3.org/1999/xhtml';
  const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const DROPPED = /^(?:script|noscript|noembed|noframes|base)$/;
  const BLOB = /blob:(?:https?:\/\/[\w.:[\]-]+|null)\/[\da-f-]{36}/g;
  const CANVAS_STYLES =
    'display position inset width height margin padding border box-sizing float vertical-align transform opacity z-index background-color';
  const closed = new Map(closedRoots.map((root) => [root.host, root]));
  const blobImages = new Map<string, HTMLImageElement>();
  let unreadable = 0;

  // A form's fields hide its own properties of the same name, so these are read through the prototype.
  const get = <K extends keyof Element>(node: Node, name: K): Element[K] => Reflect.get(Element.prototype, name, node);
  const escapeText = (text: string): string =>
    text.replace(/[&<>]/g, (mark) => (mark === '&' ? '&amp;' : mark === '<' ? '&lt;' : '&gt;'));
  const escapeValue = (text: string): string => escapeText(text).replaceAll('"', '&quot;');
  const tag = (name: string, attributes: Attributes): string =>
    `<${name}${[...attributes].map(([key, value]) => ` ${key}="${escapeValue(value)}"`).join('')}>`;
  const children = (node: Node, isHidden: boolean): string => {
    let html = '';
    for (let child = get(node, 'firstChild'); child; child = get(child, 'nextSibling')) {
      const type = get(child, 'nodeType');
      if (type === Node.ELEMENT_NODE) html += element(child as Element, isHidden);
      else if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) html += escapeText((child as Text).data);
    }
    return html;
  };
  const style = (css: string | undefined, { disabled, media }: CSSStyleSheet): string =>
    disabled || !css
      ? ''
      : `${tag('style', new Map(media.mediaText ? [['media', media.mediaText]] : []))}${css}</style>`;
  const adopted = (root: Document | ShadowRoot): string =>
    root.adoptedStyleSheets.map((sheet) => style(cssOf(sheet), sheet)).join('');

  function attributesOf(node: Element): Attributes {
    const runs = (name: string, value: string): boolean =>
      (/^on/i.test(name) && name.toLowerCase() in HTMLBodyElement.prototype) ||
      /^on(?:begin|end|repeat|focusin|focusout|touch\w+)$/i.test(name) ||
      (/^(?:href|xlink:href|src|action|formaction|data|to|from|values)$/i.test(name) &&
        /^javascript:/i.test(value.replace(/[\0- ]/g, '')));
    const kept = Array.from(get(node, 'attributes')).filter(
      ({ name, value }) => /^[^\s"'<>/=]+$/.test(name) && name !== 'nonce' && name !== 'srcdoc' && !runs(name, value),
    );
    // The order in which scripts set attributes and variables depends on timing, and means nothing.
    const attributes = new Map(kept.map(({ name, value }): [string, string] => [name, value]).sort());
    const declarations = attributes.get('style')?.match(/[^;]+;? ?/g);
    if (declarations?.every((one) => /^--[\w-]+: [^"'(\\{[]*; ?$/.test(one))) {
      const byName = new Map(declarations.map((one) => [one.split(':', 1)[0], one.trim()]));
      attributes.set('style', [...byName.values()].sort().join(' '));
    }
    return attributes;
  }

  function copyFormState(node: Element, name: string, attributes: Attributes): void {
    const flag = (key: string, isOn: boolean): unknown => (isOn ? attributes.set(key, '') : attributes.delete(key));
    const { type, value, defaultValue, checked } = node as HTMLInputElement;
    if (name === 'option') flag('selected', (node as HTMLOptionElement).selected);
    else if (type === 'checkbox' || type === 'radio') flag('checked', checked);
    else if (type !== 'password' && type !== 'file' && value !== defaultValue) attributes.set('value', value);
  }

  /** With scripts off, a canvas shows only its fallback. The image takes its place, but rules for `canvas` miss it. */
  function canvas(node: HTMLCanvasElement, attributes: Attributes): string {
    const picture = pictureOf(node);
    if (picture) attributes.set('src', picture);
    else unreadable++;
    const computed = getComputedStyle(node);
    const layout = CANVAS_STYLES.split(' ').map((name) => `${name}:${computed.getPropertyValue(name)}`);
    attributes.set('style', `${attributes.get('style') ?? ''};max-width:none;${layout.join(';')}`);
    return tag('img', attributes.set('alt', attributes.get('aria-label') ?? ''));
  }

  /** A frame from another origin stays a link to its URL. */
  function frame(node: HTMLIFrameElement, attributes: Attributes): string {
    let content = node.contentDocument;
    const isBlank = content?.URL === 'about:blank' && !content.body?.firstChild;
    try {
      if (node.srcdoc) content ??= new DOMParser().parseFromString(node.srcdoc, 'text/html');
    } catch {
      // The page's policy forbids parsing.
    }
    if (content && !isBlank && /html/.test(content.contentType)) attributes.set('srcdoc', page(content, node.baseURI));
    return `${tag('iframe', attributes)}</iframe>`;
  }

  /** The HTML of an element that is not written as it stands, or undefined. It may alter `attributes` instead. */
  function special(node: Element, name: string, attributes: Attributes): string | undefined {
    if (name === 'canvas') return canvas(node as HTMLCanvasElement, attributes);
    if (name === 'iframe') return frame(node as HTMLIFrameElement, attributes);
    if (name === 'textarea')
      return `${tag(name, attributes)}\n${escapeText((node as HTMLTextAreaElement).value)}</textarea>`;
    if (name === 'input' || name === 'option') copyFormState(node, name, attributes);
    if (
      name === 'meta' &&
      (attributes.has('charset') || /refresh|content-(?:type|security)/i.test(attributes.get('http-equiv') ?? ''))
    )
      return '';
    if (name === 'a' && attributes.get('href')?.startsWith('blob:')) attributes.delete('href');
    if (name === 'img') {
      const { currentSrc, src, srcset, parentElement } = node as HTMLImageElement;
      if (currentSrc.startsWith('blob:')) blobImages.set(currentSrc, node as HTMLImageElement);
      // It was loaded before the page changed its URL.
      if (currentSrc && currentSrc !== src && !srcset && parentElement?.localName !== 'picture')
        attributes.set('src', currentSrc);
    }
    if (name === 'link') {
      const { sheet, href, rel } = node as HTMLLinkElement;
      if (sheet?.disabled || (!sheet && /preload|prefetch|preconnect|prerender/i.test(rel))) return '';
      const css = sheet && cssOf(sheet);
      if (css) return style(css, sheet);
      if (sheet?.href && sheet.href !== href) attributes.set('href', sheet.href);
    }
    return undefined;
  }

  function element(node: Element, isInHidden: boolean): string {
    const name = get(node, 'localName');
    const isHtml = get(node, 'namespaceURI') === XHTML;
    if (DROPPED.test(name.toLowerCase())) return '';
    if (!/^[a-z][^\s"'<>/]*$/i.test(name)) return children(node, isInHidden);
    const attributes = attributesOf(node);
    if (name === 'style') {
      const { sheet, textContent } = node as HTMLStyleElement;
      const css = (sheet && !sheet.disabled && cssOf(sheet, textContent ?? '')) || '';
      return `${tag(name, attributes)}${isHtml ? css : escapeText(css)}</style>`;
    }
    const replaced = isHtml ? special(node, name, attributes) : undefined;
    if (replaced !== undefined) return replaced;
    if (isHtml && VOID.test(name)) return tag(name, attributes);

    const isUnseen = /^(?:head|title|template|datalist|rp)$/.test(name);
    const hides = !isInHidden && !isUnseen && getComputedStyle(node).display === 'none';
    const isHidden = isInHidden || isUnseen || hides;
    if (hides && get(node, 'textContent')?.trim()) attributes.set('data-webtable-hidden', '');
    if (name.includes('-') && get(node, 'matches').call(node, ':defined')) attributes.set('data-webtable-defined', '');
    const root = get(node, 'shadowRoot') ?? closed.get(node);
    const shadow = root
      ? `<template shadowrootmode="${root.mode}">${children(root, isHidden)}${adopted(root)}</template>`
      : '';
    let content = children(isHtml && name === 'template' ? (node as HTMLTemplateElement).content : node, isHidden);
    const owner = get(node, 'ownerDocument');
    // The parser drops a first newline here.
    if (name === 'pre' && content.startsWith('\n')) content = `\n${content}`;
    if (node === owner.head) content = (headStarts.get(owner) ?? '') + content;
    if (node === owner.body) content += adopted(owner);
    // The parser would give these back as the text of one element, and nothing ends a <plaintext>.
    const written = /^(?:xmp|plaintext)$/.test(name) ? 'pre' : name;
    return `${tag(written, attributes)}${shadow}${content}</${written}>`;
  }

  const headStarts = new Map<Document, string>();
  function page(from: Document, servedAt: string): string {
    const [base = '', served] = [from.baseURI, servedAt].map((one) => one.split('#', 1)[0]);
    const attributes: Attributes = new Map(base !== served && /^https?:/.test(base) ? [['href', base]] : []);
    const target = from.querySelector('base[target]')?.getAttribute('target');
    if (target) attributes.set('target', target);
    headStarts.set(from, `<meta charset="utf-8">${attributes.size > 0 ? tag('base', attributes) : ''}`);
    const doctype =
      from.doctype && from.compatMode !== 'BackCompat' ? new XMLSerializer().serializeToString(from.doctype) : '';
    return doctype + (from.documentElement ? element(from.documentElement, false) : '');
  }

  /** A blob's URL is random, and means nothing once the page has closed. */
  async function dataUrlOf(blobUrl: string): Promise<string> {
    try {
      const blob = await (await fetch(blobUrl)).blob();
      if (blob.size > maxCharacters / 4 || /^(?:audio|video)\/|html|script/.test(blob.type)) return 'data:,';
      const reader = new FileReader();
      await new Promise((resolve) => {
        reader.onloadend = resolve;
        reader.readAsDataURL(new Blob([blob], { type: /^[\w.+-]+\/[\w.+-]+/.exec(blob.type)?.[0] }));
      });
      return reader.result as string;
    } catch {
      // Pages often revoke the URL as soon as the image has loaded.
      const image = blobImages.get(blobUrl);
      const picture = image && pictureOf(image);
      if (image && !picture) unreadable++;
      return picture ?? 'data:,';
    }
  }

  const { href } = location;
  let html: string | undefined = page(document, url);
  const dataUrls = new Map<string, string>();
  let { length } = html;
  for (const blobUrl of html.match(BLOB) ?? []) {
    if (length > maxCharacters) break;
    const dataUrl = dataUrls.get(blobUrl) ?? (await dataUrlOf(blobUrl));
    dataUrls.set(blobUrl, dataUrl);
    length += dataUrl.length;
  }
  html = length > maxCharacters ? undefined : html.replace(BLOB, (blobUrl) => dataUrls.get(blobUrl) ?? '');
  return { html, url: href, unreadable };
}
