import { tracedBy } from '../../../compiler/evidence/trace.ts';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { withoutResponseOutput } from '../../../schemas/runs/messages.ts';
import type { ActiveStep } from '../../active-step.ts';
import { fillInto } from '../../children/ends.ts';
import { extract } from '../../evidence/extract.ts';
import { StepFailure } from '../../failures.ts';
import { mergeOrigins } from '../../fields.ts';
import { recall } from '../../journal.ts';
import type { Done } from '../../results.ts';
import { openingText, type Prompt } from '../prompt.ts';
import type { AgentTask } from '../task.ts';
import { messagesOf, promptKey, withWhyStopped, type Transcript } from '../transcript.ts';
import type { Choice } from './workflow-use.ts';

/**
 * Ends the step with the model's answer. If the bound came first, the step fails, unless it has `into`
 * and so hands that fact to the workflow.
 */
export async function concludeSupervisor(
  step: ActiveStep,
  task: AgentTask,
  choices: Choice[],
  transcript: Transcript,
): Promise<Done> {
  const prompt = await recall<Prompt>(step, promptKey(step));
  const last = transcript.turns.at(-1);
  if (!prompt || !last) throw new Error(`${step.key} has no turn in the journal.`);
  const answer = last.turn.calls.length === 0 ? last.turn.text : undefined;
  const { into, maxIterations } = step.as('supervisor');
  const stop = withWhyStopped(
    phrase(
      `The supervisor stopped without an answer, at its limit of ${maxIterations} iterations.`,
      `Der Supervisor hat seine Grenze von ${maxIterations} Runden ohne Antwort erreicht.`,
    ),
    transcript,
  );
  if (answer === undefined && into === undefined)
    throw new StepFailure(
      phrase(
        `${en(stop)} Retry the run to grant it as many again, or raise maxIterations.`,
        `${de(stop)} Wiederholen Sie den Lauf, damit er noch einmal so viele erhält, oder erhöhen Sie maxIterations.`,
      ),
    );
  const messages = [...openingText(prompt), ...messagesOf(transcript, task)].map(withoutResponseOutput);
  const value = {
    response: answer ?? en(stop),
    iterations: transcript.turns.flatMap((entry, index) => {
      const decision = decisionIn(entry, choices);
      return decision ? [{ iteration: index + 1, decision }] : [];
    }),
    // A reply without a call is followed by a reminder, which the last one never got.
    history: (last.turn.calls.length === 0 ? messages.slice(0, -1) : messages) as unknown as Json,
    ...(answer === undefined && { stopped: 'max_iterations' }),
  };
  const origins = mergeOrigins(last.turn.origins, ...last.results.map((result) => result?.origins ?? []));
  const traced = into !== undefined && tracedBy(await extract(step, { response: value.response }));
  return fillInto(
    step,
    { value, origins, ...traced },
    answer === undefined ? stop : describeFailedCalls(transcript),
  );
}

/** The model may not mention them in its answer, and the step has to show them all the same. */
function describeFailedCalls({ turns }: Transcript): Phrase | undefined {
  const children = turns.flatMap(({ results: [result] }) => result?.child ?? []);
  const lastEnds = [...new Map(children.map((child) => [child.run, child])).values()];
  const failed = new Set(lastEnds.flatMap(({ status, workflow }) => (status === 'failed' ? workflow : [])));
  return failed.size
    ? phrase(
        `The supervisor answered, but a call of "${[...failed].join('", "')}" has failed.`,
        `Der Supervisor hat geantwortet, aber ein Aufruf von „${[...failed].join('“, „')}“ ist fehlgeschlagen.`,
      )
    : undefined;
}

/** None for a reply that was empty or cut off. */
function decisionIn(
  { turn, results: [result] }: Transcript['turns'][number],
  choices: Choice[],
): JsonObject | undefined {
  const [call] = turn.calls;
  if (!call) return turn.text === undefined ? undefined : { action: 'final', reason: turn.text };
  const chosen = choices.find(({ name }) => name === call.name)?.called.plan.workflow;
  const reason = 'arguments' in call ? call.arguments.reason : undefined;
  return {
    action: 'call_workflow',
    ...(chosen && { workflow: chosen.name ?? chosen.key, key: chosen.key }),
    ...(result?.child && { run: result.child.run, status: result.child.status }),
    reason: typeof reason === 'string' ? reason : (turn.text ?? ''),
    ...(result?.problem !== undefined && { error: en(result.problem) }),
  };
}
