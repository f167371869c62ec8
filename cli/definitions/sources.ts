import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { objectOf } from '../../compiler/outline/loose.ts';
import { keyFrom, readSkillFile } from '../../compiler/skill-file.ts';
import { parseSource } from '../../compiler/source.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { Failure } from '../failure.ts';
import { fileFailure, readText } from '../local-files.ts';
import { inEnglish, type Problem } from '../problems.ts';
import type { ResourceType } from './resources.ts';

export type DefinitionType = 'workflow' | 'integration' | 'mcp-server' | ResourceType;

/** One YAML document of a file. */
export interface Source {
  file: string;
  text: string;
  /** How many lines of the file come before `text`. */
  linesBefore: number;
  /** Missing if the text cannot be read, which `problems` then explains. */
  definition?: { type: DefinitionType; value: JsonObject };
  /** For a SKILL.md, which stands in place of `text`. */
  skillFile?: string;
  problems: Problem[];
}

/** An export holds many definitions, so a file may be larger than one may be. */
const fileBytes = 64 * limits.definitionBytes;

export async function readSources(paths: string[]): Promise<Source[]> {
  const sources: Source[] = [];
  const seen = new Set<string>();
  const noteFailure = (file: string) => (error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    sources.push({ file, text: '', linesBefore: 0, problems: [{ path: '', message: error.message }] });
    return [];
  };
  for (const given of paths) {
    for (const file of await filesAt(given).catch(noteFailure(given))) {
      if (seen.has(path.resolve(file))) continue;
      seen.add(path.resolve(file));
      if (/\.md$/i.test(file)) {
        const read = readText(file, limits.definitionBytes);
        sources.push(...(await read.then((text) => [skillSource(file, text)], noteFailure(file))));
        continue;
      }
      const documents = await readText(file, fileBytes).then(documentsOf, noteFailure(file));
      sources.push(...documents.map((document) => ({ file, ...document, ...interpret(document.text) })));
    }
  }
  return sources;
}

async function filesAt(given: string): Promise<string[]> {
  let names: string[];
  try {
    if (!(await stat(given)).isDirectory()) return [given];
    const entries = await readdir(given);
    names = entries.filter((name) => /^([^.].*\.(ya?ml|json)|skill\.md)$/i.test(name));
    // Skills come as one folder each.
    for (const entry of entries) {
      const inside = await readdir(path.join(given, entry)).catch(() => []);
      names.push(...inside.filter((name) => /^skill\.md$/i.test(name)).map((name) => path.join(entry, name)));
    }
  } catch (error) {
    throw fileFailure(given, error);
  }
  if (names.length === 0)
    throw new Failure('This folder holds no .yaml, .yml or .json file, and no SKILL.md. Name another.');
  return names.sort().map((name) => path.join(given, name));
}

function skillSource(file: string, skillFile: string): Source {
  const source = { file, text: '', linesBefore: 0, skillFile };
  const read = readSkillFile(skillFile);
  if (!read.ok) {
    const remedy = 'To add this file as a document, use "documents KEY --from FILE"';
    return {
      ...source,
      problems: read.problems.map((problem) => ({
        ...problem,
        message: `${inEnglish(problem).message}. ${remedy}`,
      })),
    };
  }
  const { dir, name: fileName } = path.parse(path.resolve(file));
  const {
    key = keyFrom(/^skill$/i.test(fileName) ? path.basename(dir) : fileName),
    name = key,
    description,
    text,
  } = read.value;
  return {
    ...source,
    definition: { type: 'skill', value: { key, name, ...(description && { description }), text } },
    problems: [],
  };
}

/** In YAML, `---` at the left edge always begins a document, even inside a text. */
function documentsOf(text: string): Pick<Source, 'text' | 'linesBefore'>[] {
  const lines = text.split(/\r\n?|\n/);
  const documents: Pick<Source, 'text' | 'linesBefore'>[] = [];
  let start = 0;
  for (const [index, line] of [...lines, '---'].entries()) {
    if (!/^---(\s|$)/.test(line)) continue;
    const own = lines.slice(start, index);
    if (own.some((content) => !/^(---)?\s*(#.*)?$|^%/.test(content))) {
      documents.push({ text: own.join('\n') + (index < lines.length ? '\n' : ''), linesBefore: start });
    }
    start = index;
  }
  return documents.length > 0 ? documents : [{ text: '', linesBefore: 0 }];
}

function interpret(text: string): Pick<Source, 'definition' | 'problems'> {
  const refused = (message: string) => ({ problems: [{ path: '', line: 1, message }] });
  if (Buffer.byteLength(text) > limits.definitionBytes)
    return refused('The definition is too large. Split it');
  const parsed = parseSource(text);
  if (!parsed.ok) return { problems: parsed.problems.map((problem) => explained(problem, text)) };
  const { value } = parsed;
  if (!isJsonObject(value)) return refused('A definition is a mapping of keys, such as "key: my-workflow"');
  const type = typeOf(value);
  if (type) return { definition: { type, value }, problems: [] };
  return refused(
    ['kind', 'text', 'file'].some((key) => Object.hasOwn(value, key))
      ? 'Say what this is, with "kind: skill", "kind: knowledge" or "kind: document"'
      : 'This is neither a workflow (key, trigger, steps), an agent (key, instruction), an integration (key, baseUrl, tools) nor an MCP server (key, url)',
  );
}

function typeOf(value: JsonObject): DefinitionType | undefined {
  const has = (key: string) => Object.hasOwn(value, key);
  if (['trigger', 'steps'].some(has)) return 'workflow';
  if (value.kind === 'skill' || value.kind === 'knowledge' || value.kind === 'document') return value.kind;
  if (['instruction', 'instructions', 'subagents'].some(has)) return 'agent';
  if (['kind', 'text', 'file'].some(has)) return undefined;
  // An integration whose `baseUrl` is miswritten as `url` still has tools with a path or a statement.
  const hasPaths = Object.values(objectOf(value.tools)).some(
    (tool) => 'path' in objectOf(tool) || 'sql' in objectOf(tool),
  );
  if (has('url') && has('key') && !has('baseUrl') && !hasPaths) return 'mcp-server';
  if (['baseUrl', 'database', 'tools', 'auth'].some(has)) return 'integration';
  // A stray file, such as a run's input, must not be saved as an unfinished workflow.
  return has('key') ? 'workflow' : undefined;
}

/** Between braces, YAML takes the `{` of a bare `${NAME}` for the start of an object. */
function explained(problem: Problem, text: string): Problem {
  const line = text.split('\n')[(problem.line ?? 0) - 1] ?? '';
  if (!/\{.*:\s+\$\{\w+\}/.test(line)) return problem;
  return { ...problem, message: "Between braces, a placeholder needs quotes. Write '${NAME}'" };
}
