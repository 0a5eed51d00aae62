// A page's tree in the order in which a browser shows it, with declarative shadow roots and their slots.
import { type ChildNode, type Document, type Element, isDocument, isTag, isText } from 'domhandler';
import { type ParsedPage, parseDocument } from './document.ts';
import { type Attributes, elementNamed, giveText, type Listener } from './elements.ts';

/** The elements that may have a shadow root. A custom element's name has a hyphen. */
const HOST = /^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;

const HIDDEN: Attributes = { hidden: '' };

const isShadowRoot = (node: ChildNode): node is Element =>
  isTag(node) && node.name === 'template' && /^(?:open|closed)$/i.test(node.attribs.shadowrootmode ?? '');

/** The children of a host by the name of their slot, until a slot takes them. */
interface Slots {
  readonly waiting: Map<string, ChildNode[]>;
  /** Those of the shadow root that the host itself is in. */
  readonly outer: Slots | undefined;
}

/** What a walk leaves out. With `only`, each of those elements is read as a page of its own. */
export interface Parts {
  readonly ignored?: ReadonlySet<Element>;
  readonly only?: ReadonlySet<Element>;
}

/** A listener that is also told which node opens. */
export interface TreeListener extends Listener {
  enter?(node: Element): void;
}

interface Frame {
  readonly node: Element | undefined;
  readonly children: readonly ChildNode[];
  next: number;
  readonly slots: Slots | undefined;
  readonly isRead: boolean;
}

export class PageTree implements ParsedPage {
  readonly document: Document;
  readonly isCut: boolean;
  /** Each host's `<template>`. */
  readonly #shadowRoots = new Map<Element, Element>();

  constructor(html: string) {
    ({ document: this.document, isCut: this.isCut } = parseDocument(html));
    if (/shadowrootmode/i.test(html)) this.#attachShadowRoots();
  }

  /** A shadow root's contents become the children of its `<template>`, where selectors can find them. */
  #attachShadowRoots(): void {
    const unvisited = this.document.children.filter(isTag);
    for (let host = unvisited.pop(); host; host = unvisited.pop()) {
      const root = HOST.test(host.name) ? host.children.find(isShadowRoot) : undefined;
      const contents = root?.children[0];
      if (root && contents && isDocument(contents)) {
        root.children = contents.children;
        for (const child of root.children) child.parent = root;
        this.#shadowRoots.set(host, root);
      }
      for (const child of host.children) if (isTag(child)) unvisited.push(child);
    }
  }

  /** Gives the listener the page, or one element of it. Slots can nest deeper than the call stack, so it has its own. */
  walk(listener: TreeListener, { ignored, only }: Parts = {}, from?: Element): void {
    const children = from ? [from] : this.document.children;
    const stack: Frame[] = [{ node: undefined, children, next: 0, slots: undefined, isRead: !only }];
    /** For each open host, its children that no slot has taken. They are not shown, but their links are links. */
    const unslotted = new Map<Frame, Slots>();
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      const node = frame.children[frame.next++];
      if (!node) {
        const left = unslotted.size > 0 ? unslotted.get(frame) : undefined;
        if (left && frame.node) {
          unslotted.delete(frame);
          if (frame.isRead) listener.enter?.(frame.node);
          if (frame.isRead) listener.open(elementNamed('span'), HIDDEN);
          const rest = [...left.waiting.values()].flat();
          stack.push({ node: undefined, children: rest, next: 0, slots: left.outer, isRead: frame.isRead });
          continue;
        }
        stack.pop();
        if (!frame.isRead || stack.length === 0) continue;
        listener.close(elementNamed(this.#nameOf(frame.node)));
        if (!stack.at(-1)?.isRead) listener.end();
      } else if (isText(node)) {
        if (frame.isRead) giveText(listener, node.data);
      } else if (isTag(node) && !ignored?.has(node)) {
        const isRead = frame.isRead || only?.has(node) === true;
        if (isRead) listener.enter?.(node);
        if (isRead) listener.open(elementNamed(this.#nameOf(node)), node.attribs);
        const root = this.#shadowRoots.get(node);
        const assigned = node.name === 'slot' ? take(frame.slots, node.attribs.name ?? '') : undefined;
        let slots = assigned ? frame.slots?.outer : frame.slots;
        if (root) slots = { waiting: bySlot(node.children, root), outer: slots };
        const opened = { node, children: root ? [root] : (assigned ?? node.children), next: 0, slots, isRead };
        if (root && slots) unslotted.set(opened, slots);
        stack.push(opened);
      }
    }
    listener.end();
  }

  /** A shadow root is read as an element with no meaning of its own. */
  #nameOf(node: Element | undefined): string {
    if (!node) return 'span';
    return node.name === 'template' && this.#shadowRoots.get(node.parent as Element) === node ? 'span' : node.name;
  }
}

function bySlot(children: readonly ChildNode[], root: Element): Map<string, ChildNode[]> {
  const waiting = new Map<string, ChildNode[]>();
  for (const child of children) {
    if (child === root || !(isTag(child) || isText(child))) continue;
    const name = isTag(child) ? (child.attribs.slot ?? '') : '';
    if (!waiting.get(name)?.push(child)) waiting.set(name, [child]);
  }
  return waiting;
}

/** The first slot of a name takes all the children of that name. */
function take(slots: Slots | undefined, name: string): ChildNode[] | undefined {
  const assigned = slots?.waiting.get(name);
  slots?.waiting.delete(name);
  return assigned;
}

/** Reads a page through its standard tree. */
export function walkHtml(html: string, listener: Listener): void {
  new PageTree(html).walk(listener);
}
