import type { ModelQuestion, Models } from '../../engine/ports.ts';
import { reload } from '../../engine/results.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { ModelReply } from '../../schemas/runs/messages.ts';
import type { Process } from './process.ts';
import type { World } from './world.ts';

interface Intent {
  name: string;
  arguments: JsonObject;
}

const usage = { prompt_tokens: 1, completion_tokens: 1 };

/** A model that may answer two workers differently, tries a failed call again, and sometimes repeats a write. */
export function modelsOf(process: Process): Models {
  const { world } = process;
  return {
    async ask(_step, question) {
      if (!(await question.isStillWanted())) return reload;
      return process.call('models.ask', () => {
        if (!world.faults.strikes('model fails')) return { ...replyTo(world, question), model: 'simulated' };
        const kind = world.random.pick(['overloaded', 'error', 'refused', 'no_credit'] as const);
        world.trace?.('model', `FAILS ${process.name}: ${kind}`);
        return { type: 'fault', kind, message: kind };
      });
    },
  };
}

/** The calls that the model means to make, in order. The first write is not gated, and the second is. */
function intentsOf({ tools }: ModelQuestion): Intent[] {
  const names = tools.map(({ name }) => name);
  if (!names.includes('finish'))
    return names.map((name, index) => ({
      name,
      arguments: { reason: 'It is next.', input: { ref: `job-${index}`, amount: 5 } },
    }));
  const [find, plain, gated] = names as [string, string, string];
  return [
    { name: plain, arguments: { ref: 'job', amount: 5 } },
    { name: find, arguments: { ref: 'job' } },
    { name: 'ask_user', arguments: { question: 'Shall I go on?' } },
    { name: gated, arguments: { ref: 'job/gated', amount: 5 } },
    { name: 'finish', arguments: { fields: { receipt: 'It is done.' } } },
  ];
}

function replyTo({ random, faults }: World, question: ModelQuestion): ModelReply {
  const intents = intentsOf(question);
  // The id of a call is its place among the intents, which spares the model any memory.
  const last = question.messages.findLast((message) => message.role === 'tool');
  const told = String(last?.content);
  const previous = last ? Number(last.tool_call_id) : -1;
  // After an approver's edit the same call would have other values, and so be another write.
  const wouldRepeat = last && !told.startsWith('The approver changed');
  const repeats = told.startsWith('Error')
    ? random.chance(0.7)
    : wouldRepeat && faults.strikes('model repeats a write');
  const skipsReading = intents[previous + 1]?.name === 'ledger__find' && random.chance(0.7);
  const index = repeats ? previous : previous + (skipsReading ? 3 : 1);
  const intent = intents[index];
  if (!intent) return { message: { role: 'assistant', content: 'Done.' }, calls: [], text: 'Done.', usage };
  return { message: { role: 'assistant' }, calls: [{ id: String(index), ...intent }], usage };
}
