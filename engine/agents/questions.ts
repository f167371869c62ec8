import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { isHalt } from '../results.ts';
import { standInOrigin } from '../waits/questions.ts';
import { awaitOutcome } from '../waits/waits.ts';
import { present } from './fence.ts';
import type { ModelFunction } from './task.ts';
import { mistake } from './transcript.ts';

export function askUser(step: ActiveStep): ModelFunction {
  return {
    tool: {
      name: 'ask_user',
      description: 'Asks the person who started this run, and waits for the answer. Ask one thing at a time.',
      parameters: { type: 'object', properties: { question: { type: 'string' } }, required: ['question'] },
    },
    async answer({ key, args: { question } }) {
      const text = typeof question === 'string' ? question.trim() : '';
      if (!text || text.length > limits.commentCharacters) {
        return mistake(
          phrase(
            `"question" must be a text of 1 to ${limits.commentCharacters} characters`,
            `„question“ muss ein Text mit 1 bis ${limits.commentCharacters.toLocaleString('de')} Zeichen sein`,
          ),
        );
      }
      const describe = () => Promise.resolve({ request: { type: 'question', text } as const });
      const decided = await awaitOutcome(step, `${key}/question`, describe);
      if (isHalt(decided)) return decided;
      const { outcome } = decided;
      if (outcome.status !== 'answered') throw new Error(`The question ${key} ended as ${outcome.status}.`);
      // The owner's own words need no fence. A stand-in's are outside content.
      const origins = outcome.external ? [standInOrigin] : [];
      return { content: present(outcome.answer ?? '', origins), origins };
    },
  };
}
