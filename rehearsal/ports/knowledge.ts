import { offerOf, openingPrint } from '../../domain/rehearsals/model-input.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { makePrompt } from '../../engine/agents/prompt.ts';
import type { ModelFunction } from '../../engine/agents/task.ts';
import type { Knowledge } from '../../engine/ports.ts';
import { phrase, verbatim } from '../../schemas/phrase.ts';
import type { Playback } from '../playback.ts';
import { noAnswerTo } from '../script.ts';

/**
 * A step whose opening is unchanged gets what it found in the record, and any other searches today's documents.
 * Recorded and fresh sections would be cited under the same numbers, so one visit never gets both.
 */
export function recordedKnowledge(playback: Playback): Knowledge {
  const { script, terms } = playback;
  return {
    async brief(step, sources, read) {
      const opening = await makePrompt(step, { system: '', reads: step.as('agent').reads });
      const known = script.knowledge(
        openingPrint(await offerOf(step.store, step.plan, step.definition), opening),
      );
      if (known) {
        const { system, found } = known;
        return { system, found, citations: [], origins: found.startsWith('Sections') ? ['documents'] : [] };
      }
      if (terms.isCase)
        throw new Unrecorded(
          phrase(
            'Its knowledge would be searched anew, and a case holds no documents.',
            'Das Wissen würde neu durchsucht, und ein Testfall enthält keine Dokumente.',
          ),
        );
      playback.requireBudget();
      playback.visit.searchesAnew = true;
      return terms.live.knowledge.brief(step, sources, read);
    },
    functionsFor: (step, sources) =>
      terms.live.knowledge.functionsFor(step, sources).map((live) => recordedFunction(playback, live)),
  };
}

function recordedFunction(playback: Playback, live: ModelFunction): ModelFunction {
  const { tool } = live;
  return {
    tool,
    async answer(call) {
      if (playback.visit.searchesAnew) return live.answer(call);
      const recorded = playback.script.answer(tool.name, call.args);
      if (!recorded) throw noAnswerTo(tool.name, call.args);
      const { content, origins = [], problem } = recorded;
      return { content, origins, problem: problem === undefined ? undefined : verbatim(problem) };
    },
  };
}
