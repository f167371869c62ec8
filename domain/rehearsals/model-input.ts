import { fingerprint } from '../../engine/fingerprint.ts';
import type { RunStore } from '../../engine/run-store.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { own } from '../../schemas/json.ts';
import type { ModelReply } from '../../schemas/runs/messages.ts';

// Fingerprints of what a model is given. They leave out the ids of calls, which a provider makes up, and
// Stellwerk's standing instructions, so that a case file outlives a change of their wording.

/** The parts of the journal's entries that count here. */
export interface Opening {
  system: string;
  parts: { type: string; text: string }[];
}
export interface Exchange {
  turn: Pick<ModelReply, 'calls' | 'text'>;
  results: ({ content: string } | undefined)[];
}

export function isFromDocuments({ text }: { text: string }): boolean {
  return /^(Sections|No section) of the documents/.test(text);
}

/** All in a plan from which a step's system prompt and functions are made. */
export async function offerOf(
  store: Pick<RunStore, 'loadPlan'>,
  plan: Plan,
  step: Step | undefined,
): Promise<unknown> {
  if (step?.kind === 'agent') {
    const {
      instruction,
      fills,
      questions,
      model,
      documents = [],
      skills = [],
      globalKnowledge = false,
    } = step;
    const tools = step.tools.map(({ tool, fixed }) => {
      const { description, input } = own(plan.tools, tool) ?? {};
      return { tool, description, input, fixed: Object.keys(fixed).sort() };
    });
    return { instruction, fills, questions, model, tools, documents, skills, globalKnowledge };
  }
  if (step?.kind !== 'supervisor') return plan.workflow.trigger.responsibility;
  const workflows = [];
  for (const { workflow, description, inputSchema, fixed } of step.workflows) {
    const pin = own(plan.workflows ?? {}, workflow);
    const called = pin && (await store.loadPlan(pin.plan)).workflow;
    workflows.push({
      workflow,
      name: called?.name,
      description: description ?? called?.description ?? called?.trigger.responsibility,
      input: inputSchema ?? (called && fieldsOfTrigger(called.trigger)),
      fixed: Object.keys(fixed).sort(),
    });
  }
  const { goal, systemPrompt, maxIterations, model } = step;
  return { goal, systemPrompt, maxIterations, model, workflows };
}

/** What a search found follows from the rest, and is replayed with it. */
export function openingPrint(offer: unknown, { system, parts }: Opening): string {
  const today = system.match(/Today is \d{4}-\d\d-\d\d \(\S+\)\./g)?.at(-1);
  return fingerprint([offer, today, parts.filter((part) => !isFromDocuments(part)).map(({ text }) => text)]);
}

export function nextPrint(before: string, { turn, results }: Exchange): string {
  const calls = turn.calls.map(({ id: _id, ...call }) => call);
  return fingerprint([before, turn.text ?? null, calls, results.map((result) => result?.content ?? null)]);
}
