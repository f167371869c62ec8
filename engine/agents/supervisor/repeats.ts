import type { Plan } from '../../../schemas/definitions/plan.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { statusNames } from '../../../schemas/runs/status-names.ts';
import type { ActiveStep } from '../../active-step.ts';
import type { CalledWorkflow, ChildInput } from '../../children/launch.ts';
import { mayHaveTakenEffect } from '../../interlock/doubts.ts';
import { describeChild } from '../../children/ends.ts';
import { isSameInput } from '../../interlock/repeats.ts';
import type { Halt } from '../../results.ts';
import type { RunState } from '../../run-state.ts';
import { seekApproval, type Verdict } from '../../waits/approvals.ts';

/** The tools of a plan and of all that it calls. */
async function toolsWithin({ store }: ActiveStep, plan: Plan): Promise<Set<string>> {
  const plans = new Map([['', plan]]);
  for (const { workflows = {} } of plans.values()) {
    for (const pin of Object.values(workflows))
      if (!plans.has(pin.plan)) plans.set(pin.plan, await store.loadPlan(pin.plan));
  }
  return new Set([...plans.values()].flatMap(({ tools }) => Object.keys(tools)));
}

/** The tools with which a run, or a run below it, has written or may have. */
async function toolsWrittenBy({ store }: ActiveStep, { _id }: RunState): Promise<string[]> {
  const tools = new Set<string>();
  for await (const write of store.writes.readOfRuns([_id, ...(await store.tree.idsOfDescendants([_id]))]))
    if (mayHaveTakenEffect(write)) tools.add(write.tool);
  return [...tools];
}

/** Names the earlier calls of this step whose writes a new run of the workflow might make again. */
async function describeRepeat(step: ActiveStep, { plan }: CalledWorkflow, { input }: ChildInput) {
  const notes: Phrase[] = [];
  for (const child of await step.store.tree.findChildren(step.key)) {
    const { workflow, status } = child;
    const run = describeChild(child);
    if (status === 'completed') {
      if (workflow !== plan.workflow.key || !isSameInput(await step.loadValue(child.input), input)) continue;
      const written = await toolsWrittenBy(step, child);
      if (written.length)
        notes.push(
          phrase(
            `${en(run)} had the same input, and has written with ${written.join(', ')}.`,
            `${de(run)} hatte dieselbe Eingabe und hat mit ${written.join(', ')} geschrieben.`,
          ),
        );
    } else {
      const usable = await toolsWithin(step, plan);
      const written = (await toolsWrittenBy(step, child)).filter((tool) => usable.has(tool));
      if (written.length)
        notes.push(
          phrase(
            `${en(run)} wrote with ${written.join(', ')}, and then ended as ${en(statusNames[status])}.`,
            `${de(run)} hat mit ${written.join(', ')} geschrieben und endete dann mit dem Status ${de(statusNames[status])}.`,
          ),
        );
    }
  }
  const warning = phrase(
    'A new run may make these writes again.',
    'Ein neuer Lauf schreibt das womöglich noch einmal.',
  );
  return notes.length ? joinPhrases([...notes, warning], ' ') : undefined;
}

/** Waits for a person before a new run that might repeat a write. */
export async function askBeforeRepeat(
  step: ActiveStep,
  key: string,
  called: CalledWorkflow,
  input: ChildInput,
): Promise<Verdict | Halt> {
  const repeats = await describeRepeat(step, called, input);
  if (repeats === undefined) return {};
  const origins = Object.entries(input.fields).map(
    ([name, field]) => [name, 'origins' in field ? field.origins : []] as const,
  );
  return seekApproval(step, {
    key,
    tool: { name: called.plan.workflow.key, readOnly: false },
    input: input.input,
    origins: Object.fromEntries(origins),
    fixed: Object.keys(input.input),
    approval: true,
    repeats,
  });
}
