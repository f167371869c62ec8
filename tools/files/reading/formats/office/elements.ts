import { SaxesParser } from 'saxes';
import { phrase } from '../../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading.ts';

/** Names have no prefix, since prefixes and namespaces differ between programs, and in Strict files. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
}

type Visitors = Record<string, (element: Element) => void>;

const deepestNesting = 200;

const withoutPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

/** Gives the root. An element with a visitor is handed to it and not kept, so a long sheet is never in memory whole. */
export function parseElements(xml: string, visitors: Visitors = {}): Element {
  const document: Element = { name: '', attributes: {}, children: [] };
  const ancestors: Element[] = [];
  let current = document;
  const parser = new SaxesParser({ position: false, xmlns: false });
  parser.on('opentag', (tag) => {
    if (ancestors.push(current) > deepestNesting) {
      throw new Unreadable(
        phrase(
          `is nested more than ${deepestNesting} levels deep. Export it as PDF.`,
          `ist mehr als ${deepestNesting} Ebenen tief verschachtelt. Exportieren Sie die Datei als PDF.`,
        ),
      );
    }
    current = { name: withoutPrefix(tag.name), attributes: {}, children: [] };
    for (const name in tag.attributes) current.attributes[withoutPrefix(name)] = tag.attributes[name];
  });
  parser.on('text', (text) => current.children.push(text));
  parser.on('cdata', (text) => current.children.push(text));
  parser.on('closetag', () => {
    const closed = current;
    current = ancestors.pop() ?? document;
    if (Object.hasOwn(visitors, closed.name)) visitors[closed.name]?.(closed);
    else current.children.push(closed);
  });
  parser.write(xml).close();
  return childrenOf(document)[0] ?? document;
}

export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(
    (child): child is Element => typeof child !== 'string' && (name === undefined || child.name === name),
  );
}

/** Follows the first child of each name. */
export function childAt(parent: Element | undefined, ...path: string[]): Element | undefined {
  let found = parent;
  for (const name of path) {
    found = found?.children.find(
      (child): child is Element => typeof child !== 'string' && child.name === name,
    );
  }
  return found;
}

/** In the order of the document. It does not look inside an element that it has found. */
export function descendantsOf(parent: Element | undefined, ...names: string[]): Element[] {
  return childrenOf(parent).flatMap((child) =>
    names.includes(child.name) ? child : descendantsOf(child, ...names),
  );
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === 'object' ? node.children.map(textOf).join('') : (node ?? '');
}

/** Most properties are stated as in `<w:numId w:val="3"/>`. */
export function valueAt(parent: Element | undefined, ...path: string[]): string | undefined {
  return childAt(parent, ...path)?.attributes.val;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

/** A switch such as `<w:vanish/>` is on unless its value says otherwise. Undefined if it is not stated. */
export function switchAt(parent: Element | undefined, ...path: string[]): boolean | undefined {
  const element = childAt(parent, ...path);
  return element && isTrue(element.attributes.val ?? 'true');
}
