import type { ActiveStep } from '../../engine/active-step.ts';
import { cutFenced } from '../../engine/agents/fence.ts';
import { filePart, standingRules, type Prompt } from '../../engine/agents/prompt.ts';
import { mergeOrigins, originsOfFields } from '../../engine/fields.ts';
import type { Said } from '../../schemas/chat/conversations.ts';
import type { ChatSetup } from '../../schemas/chat/setup.ts';
import type { Citation } from '../../schemas/knowledge/sources.ts';
import { limits } from '../../schemas/limits.ts';
import { loadValue } from '../../store/runs/values.ts';
import { payerOf } from '../credit/payer.ts';
import { brief } from '../knowledge/for-agents.ts';
import type { WorkerServices } from '../services.ts';

export interface ChatPrompt extends Prompt {
  citations: Citation[];
  /** The message as later replies see it: without the sections found for it, whose numbers would mislead. */
  recap: string;
}

const chatRules = `You talk with a person in a chat. Answer in their language, in Markdown, and as briefly as the question allows.
Never say that something was done unless a function's result says so, and never invent a value, a result or a source.
The person confirms each workflow on a card before it starts, and can correct its values there. So call it with what you know, and do not ask first.
If the person has declined or rejected something, do not try to reach it another way.`;

const subagentRules = `Another agent has given you a task. You can only read, and nobody can answer a question of yours.
Your reply is all that the other agent gets: give what you found with its sources, and say what you could not find. Never invent a value.`;

export async function makeChatPrompt(
  services: WorkerServices,
  step: ActiveStep,
  setup: ChatSetup,
): Promise<ChatPrompt> {
  const { text, files, mentions } = (await loadValue(step.run.input)) as Said;
  const named = setup.workflows.filter(({ key }) => mentions.includes(key)).map(({ name }) => `"${name}"`);
  const words = [text, named.length > 0 && `(The person has picked the workflow ${named.join(', ')}.)`]
    .filter(Boolean)
    .join('\n\n');
  const [known, attached] = await Promise.all([
    brief({ services, payerOf }, step, setup.sources, text),
    Promise.all(files.map((file) => filePart(step, 'The person has attached', file))),
  ]);
  const share = Math.floor((limits.chatCharacters * 0.6) / Math.max(files.length, 1));
  const fileParts = attached.map((part) => ({ ...part, text: cutFenced(part.text, share) }));
  const textParts = [words, known.found]
    .filter(Boolean)
    .map((content) => ({ type: 'content' as const, text: content }));
  const system = [
    step.as('agent').instruction,
    setup.isSubagent ? subagentRules : chatRules,
    known.system,
    ...standingRules(step),
  ];
  return {
    system: system.filter(Boolean).join('\n\n'),
    // In this order, since a message that is too long loses its end.
    parts: [...textParts, ...fileParts],
    origins: mergeOrigins(
      known.origins,
      files.length > 0 ? ['file'] : [],
      originsOfFields(step.run, ['task']),
    ),
    citations: known.citations,
    recap: [words, ...fileParts.map((part) => part.text)].filter(Boolean).join('\n\n'),
  };
}
