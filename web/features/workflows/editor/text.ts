import { rewrite } from '../../../../compiler/yaml/rewrite.ts';
import { parseSource } from '../../../../compiler/source.ts';
import { isJsonObject, type JsonObject } from '../../../../schemas/json.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import type { Problem } from '../../../../schemas/problems.ts';

/** One state of a draft. */
export interface DraftText {
  readonly source: string;
  /** With flaws, the last one that could be read. */
  readonly definition: JsonObject;
  /** What keeps the source from being read. */
  readonly flaws: Problem[];
  /** The text that the source will be made from, until it is first asked for. */
  base?: DraftText;
}

export function fromSource(key: string, source: string, lastRead: JsonObject = {}): DraftText {
  const read = parseSource(source);
  if (read.ok && isJsonObject(read.value)) return { source, definition: { key, ...read.value }, flaws: [] };
  const message = phrase(
    'A workflow is a mapping of keys.',
    'Ein Workflow besteht aus Schlüsseln und Werten.',
  );
  return { source, definition: lastRead, flaws: read.ok ? [{ path: '', message }] : read.problems };
}

/** Writes the source only when it is needed, which is not on every keystroke. */
export function fromDefinition(before: DraftText, definition: JsonObject): DraftText {
  let source = '';
  return {
    definition,
    flaws: [],
    base: before.base ?? before,
    get source() {
      if (this.base) source = rewrite(this.base, definition);
      this.base = undefined;
      return source;
    },
  };
}
