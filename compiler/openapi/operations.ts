import type { Remark } from '../../schemas/definitions/openapi.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import { attempt, Inexpressible, resolve, type Specification } from './specification.ts';

/** An operation, with what it inherits from its path and from the whole. */
export interface Operation {
  name: string;
  method: string;
  path: string;
  tags: string[];
  raw: JsonObject;
  parameters: Json[];
  servers: Json[];
  security: Json[];
}

const methods = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'trace'];
/** Leaves room for the number that tells equal names apart. */
const longestName = 58;

/** Names are given over all operations, so that they do not depend on which ones are picked. */
export function operationsOf(specification: Specification): { operations: Operation[]; notes: Remark[] } {
  const { root } = specification;
  const operations: Operation[] = [];
  const notes: Remark[] = [];
  const names = new UniqueNames();
  for (const [path, given] of Object.entries(objectOf(root.paths))) {
    if (path.startsWith('x-')) continue;
    const item = attempt(() => resolve(specification, given));
    if (item instanceof Inexpressible) {
      notes.push({
        message: phrase(
          `the path ${path} is left out: ${en(item.phrase)}`,
          `Der Pfad ${path} entfällt: ${de(item.phrase)}`,
        ),
      });
      continue;
    }
    for (const [key, raw] of Object.entries(item)) {
      if (!methods.includes(key.toLowerCase()) || !isJsonObject(raw)) continue;
      if (typeof raw.$ref === 'string') {
        notes.push({
          message: phrase(
            `${key.toUpperCase()} ${path} is left out: an operation cannot be a $ref`,
            `${key.toUpperCase()} ${path} entfällt: Eine Operation kann kein $ref sein`,
          ),
        });
        continue;
      }
      operations.push({
        name: names.take(snakeCase(textOf(raw.operationId) ?? '') || snakeCase(`${key} ${path}`)),
        method: key.toUpperCase(),
        path,
        tags: listOf(raw.tags).flatMap((tag) => (typeof tag === 'object' ? [] : String(tag))),
        raw,
        parameters: [...listOf(item.parameters), ...listOf(raw.parameters)],
        servers: [raw, item, root].map(({ servers }) => listOf(servers)).find(({ length }) => length) ?? [],
        security: listOf(raw.security ?? root.security),
      });
    }
  }
  return { operations, notes };
}

function snakeCase(text: string): string {
  return text
    .slice(0, 500)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1_$2')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_/, '')
    .slice(0, longestName)
    .replace(/_$/, '');
}

export class UniqueNames {
  private readonly counts = new Map<string, number>();

  has(name: string): boolean {
    return this.counts.has(name);
  }

  /** The name itself, or else with the next free number. */
  take(wanted: string): string {
    let count = this.counts.get(wanted) ?? 1;
    let name = wanted;
    while (this.counts.has(name)) name = `${wanted}_${++count}`;
    this.counts.set(name, 1).set(wanted, count);
    return name;
  }
}
