import { listOf, objectOf, textOf } from '../../compiler/outline/loose.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en, phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { compute } from '../computation/compute.ts';
import type { Hiding } from './hiding.ts';

export interface Base {
  source: string;
  definition: JsonObject;
}

interface Findings {
  problems: Problem[];
  warnings: Problem[];
}

export interface Attempt extends Base, Findings {
  note: string;
}

export interface Bench {
  workspace: string;
  key: string;
  base?: Base;
  hiding: Hiding;
  compile: (source: string) => Promise<Findings>;
}

const longestNote = 2000;
const toldProblems = 30;
const longestProblem = 600;

/** The last block that holds steps, since a model may quote parts beside the whole. */
function split(answer: string): { yaml: string; note: string } {
  const blocks = [...answer.matchAll(/^( {0,3})```[^\n`]*\n([^]*?)^\1``` *$/gm)];
  const block = blocks.findLast(([, , text = '']) => /\bsteps"?:/.test(text)) ?? blocks.at(-1);
  if (!block) return { yaml: answer, note: '' };
  return { yaml: block[2] ?? '', note: answer.replace(block[0], '').trim().slice(0, longestNote) };
}

export function toolsUsedBy({ steps }: JsonObject): string[] {
  const uses = listOf(steps).flatMap((step) => [step, ...listOf(objectOf(step).tools)]);
  return uses.flatMap((use) => textOf(objectOf(use).tool) ?? []);
}

function told(problems: Problem[]): string[] {
  return problems
    .slice(0, toldProblems)
    .map(
      ({ path, line, message }) =>
        `- ${path || `line ${line ?? 1}`}: ${en(message).slice(0, longestProblem)}`,
    );
}

/** Gives the draft in a model's answer, if there is one, and what the model is to be told against it. */
export async function examine(
  { workspace, key, base, hiding, compile }: Bench,
  answer: string | undefined,
): Promise<{ attempt?: Attempt; complaints: string[] }> {
  if (answer === undefined) return { complaints: ['- The answer was empty or cut off. Be brief.'] };
  const { yaml, note } = split(answer.replaceAll('\r\n', '\n'));
  if (yaml.length > 2 * limits.describedDraftCharacters)
    return { complaints: ['- The workflow is too long.'] };
  const parsed = await compute(workspace, 'parseSource', yaml);
  if (!parsed.ok) return { complaints: told(parsed.problems) };
  if (!isJsonObject(parsed.value) || parsed.value.steps === undefined)
    return { complaints: ['- The answer holds no workflow with "steps".'] };

  // The key comes first, and is not the model's to choose.
  const written = Object.assign({ key }, parsed.value, { key });
  const definition = hiding.restore(written);
  const source = base
    ? await compute(workspace, 'rewrite', base, definition)
    : await compute(workspace, 'toYaml', definition);
  const { problems, warnings } = await compile(source);
  const attempt = { source, definition, note: hiding.restoreText(note), problems, warnings };
  if (hiding.isEmpty || problems.length === 0) return { attempt, complaints: told(problems) };
  // A problem may quote a part of a secret, so its words are taken from the text as the model wrote it.
  const harmless = (await compile(await compute(workspace, 'toYaml', written))).problems;
  const complaints = problems.map(({ path }) => ({
    path: hiding.hideText(path),
    message:
      harmless.find((problem) => problem.path === path)?.message ??
      phrase('is not accepted', 'wird nicht angenommen'),
  }));
  return { attempt, complaints: told(complaints) };
}
