import { schemaOfFields } from '../../compiler/json-schema/parameters.ts';
import { readValue } from '../../compiler/values/read.ts';
import type { ActiveStep } from '../../engine/active-step.ts';
import { isAbsent, schemaOrNull } from '../../engine/agents/absent-values.ts';
import { modelWorkflowName } from '../../engine/agents/function-names.ts';
import type { ModelFunction } from '../../engine/agents/task.ts';
import { mistake, type CallResult } from '../../engine/agents/transcript.ts';
import type { OfferedWorkflow } from '../../schemas/chat/setup.ts';
import { holdsFiles, type FormField } from '../../schemas/definitions/fields.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { findCardsOf } from '../../store/chat/cards.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { permittedVersion } from '../chat/menu.ts';
import { awaitCard, type Proposed } from './cards.ts';
import { chooseFiles } from './file-choice.ts';

function formOf(plan: Plan | undefined): [string, FormField][] {
  const trigger = plan?.workflow.trigger;
  return Object.entries(trigger && 'fields' in trigger ? trigger.fields : {});
}

/** Only the person can give a consent. */
const isForModel = (field: FormField) => !field.mustBeTrue;

/** A value that cannot be read stays as it is, for the person to correct. */
function prefilled(field: FormField, proposed: Json): Json {
  if (!isForModel(field) || isAbsent(field, proposed)) return null;
  const read = readValue(field, proposed);
  return 'value' in read ? read.value : proposed;
}

async function propose(
  { run }: ActiveStep,
  { id, key, name }: OfferedWorkflow,
  args: JsonObject,
): Promise<Proposed | CallResult> {
  const earlier = await findCardsOf(run._id);
  if (
    earlier.some(
      ({ type, state, workflow }) => type === 'workflow' && (state !== 'denied' || workflow?.id === id),
    )
  )
    return mistake(
      phrase(
        'not started: one reply can call one workflow. Tell the person what is left to do',
        'Nicht gestartet: Eine Antwort kann nur einen Workflow aufrufen',
      ),
    );
  const card = { type: 'workflow', workflow: { id, key, name } } as const;
  const member = await findMember(run.workspace, run.owner);
  const startable = member && (await permittedVersion(member, card.workflow));
  if (!startable) return { ...card, state: 'denied', input: {} };
  const fields = formOf(startable.plan);
  const files = chooseFiles(fields, args, run.files);
  const values = fields.map(
    ([field, form]) =>
      [
        field,
        holdsFiles(form) ? (own(files, field) ?? null) : prefilled(form, own(args, field) ?? null),
      ] as const,
  );
  return {
    ...card,
    workflow: { ...card.workflow, version: startable.version },
    state: 'pending',
    input: Object.fromEntries(values.filter(([, value]) => value !== null)),
  };
}

export async function workflowFunction(
  step: ActiveStep,
  offer: OfferedWorkflow,
  all: OfferedWorkflow[],
): Promise<ModelFunction> {
  const plan = offer.plan === undefined ? undefined : await loadPlan(offer.plan);
  const form = formOf(plan);
  const asked = form.filter(([, field]) => isForModel(field));
  const description = [
    `Starts the workflow "${offer.name}", once the person confirms.`,
    plan?.workflow.description,
    asked.length > 0 && 'Give null for each value that you were not told.',
    form.some(([, field]) => holdsFiles(field)) &&
      'Name a file of this conversation by its id or its name. With null, the newest is taken.',
  ];
  return {
    tool: {
      name: modelWorkflowName(offer, all),
      description: description.filter(Boolean).join(' '),
      // No value is required of the model, which would make it up. The person completes the card.
      parameters: schemaOfFields(Object.fromEntries(asked), schemaOrNull),
    },
    answer: (call) => awaitCard(step, call, () => propose(step, offer, call.args)),
  };
}
