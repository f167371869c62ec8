import { nextPrint, offerOf, openingPrint } from '../../domain/rehearsals/model-input.ts';
import { answeredFunctions, messageOf } from '../../domain/rehearsals/model-work.ts';
import type { RehearsedStep } from '../../domain/rehearsals/rehearsed-step.ts';
import { isSame, type Script } from '../../domain/rehearsals/script.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { StepFailure } from '../../domain/runs/active-step.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { countTurn } from '../../store/rehearsals/rehearsals.ts';
import { filePart, hasImages, makePrompt } from '../agents/prompt.ts';
import type { AgentTask, ModelFunction } from '../agents/task.ts';
import type { Turn } from '../agents/transcript.ts';
import type { Sitting } from './sitting.ts';

function requireBudget({ rehearsal }: Sitting): void {
  if (rehearsal.budgetMicroEur === 0)
    throw new Unrecorded("The model's input has changed, and the rehearsal has no budget to ask it again.");
}

function recordedFiles({ isCase }: Sitting, { recorded }: Script): typeof filePart {
  return async (place, file) => {
    const reading = recorded?.files?.find(({ id }) => id === file.id)?.reading;
    if (!reading && isCase) throw new Unrecorded(`The case does not hold the content of "${file.name}".`);
    if (!reading) return filePart(place, file);
    const { type, detail = '' } = reading;
    const text = `${place} the file with the id ${file.id}:\n${reading.text}`;
    if (type === 'image') return { type, text, file: { ...file, type: detail } };
    return type === 'unreadable' ? { type, text, reason: detail } : { type, text };
  };
}

/**
 * The step's own task, with the record put before the model, its files, its knowledge and the person it asks.
 * @param recordedIdOf Gives the id of the run that a rehearsed child stands for.
 */
export async function recordedTask(
  sitting: Sitting,
  script: Script,
  step: RehearsedStep,
  own: AgentTask,
  recordedIdOf: (child: string) => string,
): Promise<AgentTask> {
  step.requireKnown(own.reads);
  const offer = await offerOf(step.plan, step.definition);
  const bare = { ...own, filePart: recordedFiles(sitting, script), consult: undefined };
  const { consult } = own;
  // Recorded and fresh sections would be cited under the same numbers, so a step gets only one kind.
  let searchesAnew = false;

  const answerOf =
    (real: ModelFunction): ModelFunction['answer'] =>
    async (call) => {
      const { name } = real.tool;
      if (!answeredFunctions.includes(name) || (searchesAnew && name !== 'ask_user')) {
        const result = await real.answer(call);
        return result.child
          ? { ...result, child: { ...result.child, run: recordedIdOf(result.child.run) } }
          : result;
      }
      const recorded = script.take(
        ({ answers }) => answers,
        (answer) => answer.function === name && isSame(answer.arguments, call.args),
      );
      if (recorded)
        return { content: recorded.content, origins: recorded.origins ?? [], problem: recorded.problem };
      const values = stringifyJson(call.args).slice(0, 300);
      throw new Unrecorded(
        `The model would call ${name} with ${values}, and the record has no answer to that.`,
      );
    };

  return {
    ...bare,
    functions: own.functions.map((real) => ({ ...real, answer: answerOf(real) })),
    consult:
      consult &&
      (async (about) => {
        const asked = openingPrint(offer, await makePrompt(step, bare));
        const known = script.take(
          ({ knowledge }) => knowledge && [knowledge],
          (each) => each.asked === asked,
        );
        if (known)
          return {
            ...known,
            citations: [],
            origins: known.found.startsWith('Sections') ? ['documents'] : [],
          };
        if (sitting.isCase)
          throw new Unrecorded('Its knowledge would be searched anew, and a case holds no documents.');
        requireBudget(sitting);
        searchesAnew = true;
        return consult(about);
      }),
    async recallTurn(prompt, { turns }) {
      const asked = turns.reduce(nextPrint, openingPrint(offer, prompt));
      const turn = script.take(
        ({ turns: recorded }) => recorded,
        (each) => each.asked === asked,
      );
      if (turn?.failure !== undefined) throw new StepFailure(turn.failure);
      if (turn) {
        sitting.turns.reused++;
        const { text, calls = [], blind = false } = turn;
        const message = messageOf(turn) as unknown as Turn['message'];
        return { message, text, calls, blind, model: '', usage: { prompt_tokens: 0, completion_tokens: 0 } };
      }
      requireBudget(sitting);
      if (sitting.isCase && hasImages(prompt))
        throw new Unrecorded('The model would be asked again about a picture, and a case holds none.');
      if (!(await countTurn(sitting.rehearsal._id, limits.turnsPerRehearsal)))
        throw new Unrecorded(
          `The rehearsal has asked for ${limits.turnsPerRehearsal} turns, which is the limit.`,
        );
      return undefined;
    },
  };
}
