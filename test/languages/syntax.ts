import {
  parseSync,
  type Expression,
  type JSXAttribute,
  type JSXElementChild,
  type Property,
} from '@swc/core';

export type Node = Expression | JSXElementChild | JSXAttribute | Property;

export function parse(file: string, source: string): object {
  return parseSync(source, { syntax: 'typescript', tsx: file.endsWith('x'), target: 'esnext' });
}

/** Goes on below each node for which `visit` does not give false. */
export function walk(tree: unknown, visit: (node: Node) => boolean | void): void {
  if (typeof tree !== 'object' || tree === null) return;
  if ('type' in tree && visit(tree as Node) === false) return;
  for (const key in tree) if (key !== 'span') walk((tree as Record<string, unknown>)[key], visit);
}

/** The name of the plain function that a node calls. */
export function calleeOf(node: Node): string | undefined {
  return node.type === 'CallExpression' && node.callee.type === 'Identifier' ? node.callee.value : undefined;
}

export function argumentsOf(node: Node): Expression[] {
  return node.type === 'CallExpression' ? node.arguments.map(({ expression }) => expression) : [];
}

/** The written text that an expression can give. A value that is inserted leaves a gap. */
export function wordingOf(node: Node | undefined): string {
  const all = (nodes: Node[]) => nodes.map(wordingOf).join(' ');
  switch (node?.type) {
    case 'StringLiteral':
    case 'JSXText':
      return node.value;
    case 'TemplateLiteral':
      return node.quasis
        .map(({ raw, cooked }, at) => (cooked ?? raw) + wordingOf(node.expressions[at]))
        .join(' ');
    case 'ConditionalExpression':
      return all([node.consequent, node.alternate]);
    case 'BinaryExpression':
      if (node.operator === '&&') return wordingOf(node.right);
      return ['+', '||', '??'].includes(node.operator) ? all([node.left, node.right]) : '';
    case 'ParenthesisExpression':
    case 'JSXExpressionContainer':
      return wordingOf(node.expression);
    case 'JSXFragment':
    case 'JSXElement':
      return isCode(node) ? '' : all(node.children);
    default:
      return '';
  }
}

export function isCode(node: Node): boolean {
  const tag = node.type === 'JSXElement' ? node.opening.name : undefined;
  return tag?.type === 'Identifier' && ['code', 'kbd', 'pre'].includes(tag.value);
}

function pathOf(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.value;
  if (node.type === 'OptionalChainingExpression') return pathOf(node.base);
  if (node.type !== 'MemberExpression' || node.property.type !== 'Identifier') return undefined;
  const owner = pathOf(node.object);
  return owner && `${owner}.${node.property.value}`;
}

/**
 * The variables that an expression inserts, such as `step.id`. Each language may format them with functions of its own,
 * and may ask what it needs to choose a word.
 */
export function valuesOf(expression: Node): Set<string> {
  const values = new Set<string>();
  function visit(node: Node): boolean {
    const path = pathOf(node);
    if (path) values.add(path.replace(/\.(?:en|de)$/, ''));
    else if (node.type === 'ConditionalExpression') walk([node.consequent, node.alternate], visit);
    else if (node.type === 'MemberExpression') walk(node.object, visit);
    else if (node.type === 'JSXElement') walk(node.children, visit);
    else if (node.type === 'KeyValueProperty') walk(node.value, visit);
    else if (node.type === 'CallExpression') {
      if (node.callee.type === 'MemberExpression') walk(node.callee.object, visit);
      walk(
        argumentsOf(node).filter(({ type }) => type !== 'ArrowFunctionExpression'),
        visit,
      );
    } else return true;
    return false;
  }
  walk(expression, visit);
  // These stand for a language's own words.
  for (const name of ['en', 'de', 'english', 'german']) values.delete(name);
  return values;
}
