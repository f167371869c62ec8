import { ValueError } from '../../compiler/errors.ts';
import type { Scope } from '../../compiler/scope.ts';
import { namesUsedBy, rememberNames, unreadTemplatesIn } from '../../compiler/templates/references.ts';
import { namesUsedByUndo, ownFillsUsedByUndo, undoableIn } from '../../compiler/undo.ts';
import { hasFieldNamed } from '../../compiler/yielding-names.ts';
import type { Json } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Fields, FieldState } from '../../schemas/runs/fields.ts';
import type { ActiveStep } from '../active-step.ts';
import { loadFields, mergeOrigins, originsAmong } from '../fields.ts';
import { resultOf, type ToolCall } from '../interlock/tool-call.ts';
import { record } from '../journal.ts';
import type { Worker } from '../ports.ts';
import type { Stored, WriteRecord } from '../records.ts';
import { runInTemplates } from '../run-facts.ts';
import { storedName, type RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { approvalInTemplates, type Approved } from '../waits/approvals.ts';
import type { WriteToUndo } from './survey.ts';

// An undo sees the fields as they were at its write, although later steps may have changed them.

interface KeptFields {
  fields: RunState['fields'];
  /** The outside sources that shaped the write's input. */
  origins: string[];
  /** What the write's step had as "now", in ISO 8601. */
  startedAt: string;
  approval?: Omit<Approved, 'edits'>;
}

export interface UndoPorts {
  store: RunStore;
  worker: Pick<Worker, 'compute'>;
}

const keyOfKept = (write: string) => `${write}/undo`;

/** Records the fields that the call's undo reads, if it has one. This comes before the claim, so no write lacks them. */
export async function keepFieldsForUndo(
  step: ActiveStep,
  { key, tool, origins }: ToolCall,
  approved: Approved | undefined,
): Promise<void> {
  const { definition, plan, run } = step;
  const undoable = undoableIn(definition, tool.name);
  if (!undoable) return;
  const names = [
    ...namesUsedByUndo(undoable),
    ...namesUsedBy(ownFillsUsedByUndo(plan.workflow, definition).map(([, template]) => template)),
  ];
  const kept = new Set(names.map(storedName));
  const fields = Object.fromEntries(Object.entries(run.fields).filter(([name]) => kept.has(name)));
  await record<KeptFields>(step, 'undo', keyOfKept(key), {
    fields,
    origins,
    startedAt: run.current.startedAt.toISOString(),
    ...(approved && {
      approval: { id: approved.id, by: approved.by, all: approved.all, comment: approved.comment },
    }),
  });
}

/** All that the undo of a finished write is rendered over. Its `result` and `input` are among the fields. */
export async function loadForUndo(
  ports: UndoPorts,
  { key, plan: planId, step, tool }: WriteToUndo,
  now: Date,
) {
  const { store } = ports;
  const [plan, write, entry] = await Promise.all([
    store.loadPlan(planId),
    store.writes.find(key),
    store.journal.find(keyOfKept(key)),
  ]);
  const writer = write && (await store.runs.find(write.run));
  const { workflow } = plan;
  const definition = workflow.steps.find(({ id }) => id === step);
  const undoable = undoableIn(definition, tool);
  if (!write || !writer || !entry || !undoable)
    throw new Error(`The records of the write ${key} are missing.`);

  // As in `ActiveStep.readTemplates`, a huge template is parsed where that can leave the main thread.
  const unread = unreadTemplatesIn(definition as Json);
  if (unread.length > 0) rememberNames(await ports.worker.compute(writer, 'namesOfTemplates', [unread]));
  const kept = await store.values.load(entry.content as Stored<KeptFields>);
  const names = namesUsedByUndo(undoable);
  const ownFills = ownFillsUsedByUndo(workflow, definition);
  const then: Fields = {
    ...(await loadFields(store.values, { ...writer, fields: kept.fields }, [
      ...names,
      ...namesUsedBy(ownFills.map(([, template]) => template)),
    ])),
    ...(await inputAndResultOf(store, write, kept.origins)),
  };
  const run = hasFieldNamed(workflow, 'run') ? undefined : runInTemplates(writer);
  const scope: Scope = {
    fields: then,
    extra: run && { run },
    timezone: workflow.timezone,
    locale: workflow.locale,
    now,
  };
  const fields = Object.fromEntries(Object.entries(then).filter(([name]) => names.includes(name)));
  // A fill must come out as it did in the write's step, so it gets that step's approval and time.
  const { approval } = kept;
  const scopeOfFills = {
    ...scope,
    extra: { ...scope.extra, approval: approvalInTemplates(approval) },
    now: new Date(kept.startedAt),
  };
  for (const [name, template] of ownFills)
    fields[name] = await fillAgain(ports, writer, template, scopeOfFills);
  return { plan, write, writer, undoable, approval, scope: { ...scope, fields } };
}

async function inputAndResultOf({ values }: RunStore, { input, end }: WriteRecord, origins: string[]) {
  const answer = end?.state === 'done' ? await values.load(end.answer) : undefined;
  return {
    input: { value: await values.load(input), origins },
    result:
      answer && answer.lost === undefined
        ? { value: resultOf(answer), origins: mergeOrigins(origins, answer.origins) }
        : {
            noValue: phrase(
              `The answer to the write was lost: ${answer?.lost ? en(answer.lost) : 'it has not ended.'}`,
              `Die Antwort auf den Schreibzugriff ist verloren gegangen: ${answer?.lost ? de(answer.lost) : 'Er ist nicht beendet.'}`,
            ),
          },
  };
}

/** Renders a fill of the write's step again. The run may lack it, since a cancel can come between a write and its fills. */
async function fillAgain(
  { worker }: UndoPorts,
  writer: RunState,
  template: Json,
  scope: Scope,
): Promise<FieldState> {
  const used = namesUsedBy(template).map((name) => scope.fields[name]);
  const origins = originsAmong(used);
  try {
    const filled = await worker.compute(writer, 'renderFill', [template, scope]);
    return 'value' in filled ? { ...filled, origins } : filled;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return { noValue: error.phrase };
  }
}
