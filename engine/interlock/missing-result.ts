import { ValueError } from '../../compiler/errors.ts';
import type { ResultFill } from '../../compiler/result-needs.ts';
import { follow, type Scope } from '../../compiler/scope.ts';
import { undoableIn } from '../../compiler/undo.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { joinPhrases, mapPhrase, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import { mergeResults } from '../../schemas/runs/given-result.ts';
import type { NeededValue } from '../../schemas/runs/waits.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import type { DoneEnd } from '../records.ts';
import { isHalt, type Halt } from '../results.ts';
import { awaitOutcome } from '../waits/waits.ts';
import type { MadeCall } from './call-tool.ts';
import { responseOf, type ToolCall } from './tool-call.ts';

type Path = NeededValue['path'];

const isBlank = (value: Json | undefined) => (value ?? '') === '';

function isUnknown(result: Json | undefined, path: Path): boolean {
  return isBlank(result) || follow(result, path) === undefined;
}

function neededValues(paths: Path[]): NeededValue[] {
  const byName = new Map(paths.map((path) => [formatPath(['result', ...path]), path]));
  return [...byName].map(([name, path]) => ({ name, path }));
}

function resultFillsOf(step: ActiveStep, tool: string): Promise<ResultFill[]> {
  const { definition, plan } = step;
  return definition && (definition.kind === 'action' || undoableIn(definition, tool))
    ? step.compute('resultFillsOf', { workflow: plan.workflow, tools: plan.tools }, definition.id, tool)
    : Promise.resolve([]);
}

/** The values to ask for when a person says that this step's write has arrived. */
export async function valuesNeededBy(step: ActiveStep, tool: string): Promise<NeededValue[] | undefined> {
  const paths = (await resultFillsOf(step, tool)).flatMap(({ isNeeded, decidesFallback, paths }) =>
    isNeeded || decidesFallback ? paths : [],
  );
  return paths.length > 0 ? neededValues(paths) : undefined;
}

/**
 * A write that was made is never sent again, so a step that went on without its result would fail the run for
 * good. Where the service's own answer is not to be had, this stops the run until a person has given what later steps
 * and the write's undo need.
 */
export async function completeResult(
  step: ActiveStep,
  { key, tool: { name: tool, titles } }: Pick<ToolCall, 'key' | 'tool'>,
  first: MadeCall,
  scopeOf: (made: MadeCall) => Promise<Scope>,
): Promise<MadeCall | Halt> {
  if (!first.lacksAnswer) return first;
  const failsOnError = step.definition?.onFailure !== 'continue';
  const fills = await resultFillsOf(step, tool);
  for (let made = first, round = 1; ; round++) {
    const { needs, problems } = await gapsIn(step, fills, await scopeOf(made), failsOnError);
    if (needs.length === 0) return made;
    const decided = await awaitOutcome(step, `${key}/result/${round}`, async () => {
      const sentAt = (
        (await step.store.writes.find(key))?.sentAt ?? step.run.current.startedAt
      ).toISOString();
      const names = needs.map(({ name }) => name).join(', ');
      const message = joinPhrases(
        [
          made.lost ?? phrase(`${tool} has taken effect.`, `${tool} wurde ausgeführt.`),
          phrase(
            `It is not sent again, but the run needs ${names} to go on.`,
            `Es wird nicht erneut gesendet, aber der Lauf braucht ${names}, um weiterzugehen.`,
          ),
          ...problems,
          phrase(
            'Look in the service, then resume with a result that holds this, or discard the run.',
            'Sehen Sie im Dienst nach, und tragen Sie ein, was fehlt, oder verwerfen Sie den Lauf.',
          ),
        ],
        ' ',
      );
      const written = { tool, titles, input: made.input, sentAt };
      return { request: { type: 'interruption', reason: 'result_needed', message, written, needs } };
    });
    if (isHalt(decided)) return decided;
    const { outcome } = decided;
    if (outcome.status !== 'done') continue;
    const result = mergeResults(made.result, outcome.result);
    made = { ...made, result, response: responseOf(made.response, result), lost: undefined };
    // The journal shows the result with which the run goes on, and a rehearsal reads it there.
    await step.store.writes.replaceEnd(
      key,
      await substituteEnd(step, step.tool(tool), made.result, outcome.by, made.response),
    );
  }
}

/** The end of a write whose result comes from a lookup or a person, and not from the service's own answer. */
export async function substituteEnd(
  step: ActiveStep,
  tool: ToolContract,
  result: Json,
  settledBy: string,
  response?: JsonObject,
): Promise<DoneEnd> {
  const origins = tool.external ? [tool.name] : [];
  const answer = { body: stringifyJson(result), isJson: true, isSubstitute: true, origins, response };
  return { state: 'done', answer: await step.store.values.storeAnswer(answer, step.holder), settledBy };
}

/** @param failsOnError A fill that cannot use the result would fail the step, whether or not its field is needed. */
async function gapsIn(step: ActiveStep, fills: ResultFill[], scope: Scope, failsOnError: boolean) {
  const { result, response } = scope.extra ?? {};
  const holderOf = ([first]: Path) =>
    first === 'response' && isBlank(follow(result, [first])) && response ? { response } : result;
  const gaps: Path[] = [];
  const problems: Phrase[] = [];
  for (const { template, paths, isNeeded, decidesFallback } of fills) {
    // A default must not choose the fallback. Only somebody who has looked can say that the value is empty.
    if (decidesFallback) gaps.push(...paths.filter((path) => isUnknown(holderOf(path), path)));
    try {
      const filled = await step.compute('renderFill', template, scope);
      if (!isNeeded || ('value' in filled && !isBlank(filled.value))) continue;
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      if (!isNeeded && !failsOnError) continue;
      problems.push(mapPhrase(error.phrase, (text) => `${withoutPeriod(text)}.`));
    }
    const absent = paths.filter((path) => isBlank(follow(holderOf(path), path)));
    gaps.push(...(absent.length > 0 ? absent : paths));
  }
  return { needs: neededValues(gaps), problems };
}
