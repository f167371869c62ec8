import { isJsonObject, isNestedDeeperThan, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';

// Readers for a definition whose shape may be wrong. What does not fit reads as absent: the shape check
// has reported it, and the other checks go on with the rest.

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The one flaw that stops all other checks, since they recurse. */
export function nestingProblem(definition: unknown): Problem | undefined {
  if (!isNestedDeeperThan(definition, limits.nestingDepth)) return undefined;
  return {
    path: '',
    message: phrase(
      `The definition is nested deeper than ${limits.nestingDepth} levels. Flatten it`,
      `Die Definition ist tiefer als ${limits.nestingDepth} Ebenen verschachtelt. Verwenden Sie weniger Ebenen`,
    ),
  };
}
