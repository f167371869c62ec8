import { z } from 'zod';
import type { ActiveStep } from '../../engine/active-step.ts';
import type { ModelFunction } from '../../engine/agents/task.ts';
import { mistake } from '../../engine/agents/transcript.ts';
import { Note } from '../../schemas/chat/cards.ts';
import type { ChatSetup } from '../../schemas/chat/setup.ts';
import { checkShape } from '../../schemas/check.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { awaitCard } from './cards.ts';

const parameters = { ...z.toJSONSchema(Note), $schema: undefined };

function noteFunction(step: ActiveStep, name: string, description: string, agent?: string): ModelFunction {
  const type = agent === undefined ? 'knowledge' : 'document';
  return {
    tool: {
      name,
      description: `${description} Only when the person asks for that. They confirm it on a card.`,
      parameters,
    },
    answer: (call) =>
      awaitCard(step, call, () => {
        const note = checkShape(Note, call.args);
        return Promise.resolve(
          note.ok
            ? { type, state: 'pending', agent, input: note.value }
            : mistake(describeProblems(note.problems)),
        );
      }),
  };
}

/** For those who may edit what they add to. */
export function noteFunctions(
  step: ActiveStep,
  { editableAgent, mayAddKnowledge }: ChatSetup,
): ModelFunction[] {
  return [
    editableAgent !== undefined &&
      noteFunction(
        step,
        'add_document',
        'Adds a text to your documents, for later conversations.',
        editableAgent,
      ),
    mayAddKnowledge &&
      noteFunction(step, 'add_knowledge', "Adds a short rule to the workspace's global knowledge."),
  ].filter((offered) => offered !== false);
}
