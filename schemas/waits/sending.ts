import { own, type Json, type JsonObject } from '../json.ts';
import { mergeResults, resultIn, resultWith, valueIn } from '../runs/given-result.ts';
import type { Verb, WaitAction, WaitField } from './description.ts';

const routes: Record<Verb, (target: string) => string> = {
  approve: (id) => `/approvals/${id}`,
  reject: (id) => `/approvals/${id}`,
  answer: (id) => `/questions/${id}`,
  reassign: (id) => `/inbox/${id}/reassign`,
  resume: (run) => `/runs/${run}/resume`,
  discard: (run) => `/runs/${run}/discard`,
};

/** The route of the API to which an action is posted. */
export function routeOf({ sends: { verb, target } }: WaitAction): string {
  return routes[verb](encodeURIComponent(target));
}

/** Undefined if the field was left blank. */
function read({ reads }: WaitField, given: Json | undefined): Json | undefined {
  if (typeof given !== 'string') return given ?? undefined;
  if (reads) return reads === 'result' ? resultIn(given) : valueIn(given);
  return given.trim() || undefined;
}

/** What an action sends, given what the person has filled in, by the names of its fields. */
export function bodyOf({ sends, fields }: WaitAction, filled: JsonObject = {}): JsonObject {
  // A whole result is taken first, so that a value from a field of its own replaces the one in it.
  const inOrder = Object.entries(fields).sort(([, a], [, b]) => a.path.length - b.path.length);
  return inOrder.reduce((body, [name, field]) => {
    const value = read(field, own(filled, name));
    return value === undefined ? body : (mergeResults(body, resultWith(field.path, value)) as JsonObject);
  }, sends.body);
}

export function isComplete({ fields }: WaitAction, filled: JsonObject): boolean {
  return Object.entries(fields).every(
    ([name, field]) => !field.required || read(field, own(filled, name)) !== undefined,
  );
}
