import { dependenciesOf } from '../../compiler/outline/dependencies.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { differences, startsWith, type Keys } from '../../compiler/what-if/changes.ts';
import type { EditJudgement } from '../../compiler/what-if/judge-edit.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { ApprovalPolicy, Step, ToolUse } from '../../schemas/definitions/steps.ts';
import { canonicalJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatPath, type Problem } from '../../schemas/problems.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { ApprovalRequest } from '../../schemas/runs/waits.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { isStepsFault } from '../failures.ts';
import type { StatePorts, Worker } from '../ports.ts';
import { scopeOf } from '../scope.ts';
import { planAtWork } from '../undo/plan.ts';
import type { OpenWait } from './addressees.ts';
import { termsOf, titleOf } from './approval-terms.ts';
import { readRunAndAncestors, TooLongAWay } from './past-runs.ts';
import { workOutSeating, type SeatingContext } from './seating-terms.ts';
import { plainSeating, type Seating } from './seats.ts';

// Whether an approver may change the values as they want to, and who has to approve the changed ones.

export type EditPorts = StatePorts & { worker: Pick<Worker, 'compute'> };

export type WeighedEdit = { problems: Problem[] } | { seating: Seating; title?: string };

/**
 * @param proposed The request as the step has made it.
 * @param edited The whole input, with all edits so far. It fits the tool.
 * @returns The seats and the title that the workflow's terms give for the edited values.
 */
export async function weighEdit(
  ports: EditPorts,
  open: OpenWait,
  proposed: ApprovalRequest,
  edited: JsonObject,
): Promise<WeighedEdit> {
  const plan = await planAtWork(ports.store, open.run);
  const policy = policyFor(plan, open.wait.step, proposed.tool);
  const changed = differences(proposed.input, edited).map(({ path }) => path);
  // An approval that is asked again after a handover is narrower than its policy.
  const allowed = (proposed.editable ?? policy.editable)?.flatMap((name) => [[name], name.split('.')]);
  const locked = allowed ? changed.filter((path) => !allowed.some((start) => startsWith(path, start))) : [];
  if (locked.length > 0)
    return refusal(
      locked,
      phrase(
        'is locked by the workflow and cannot be changed',
        'ist vom Workflow gesperrt und lässt sich nicht ändern',
      ),
    );

  // The rules of an undo are about the write that it takes back, which no edit changes.
  if (open.run.undoes)
    return { seating: open.wait.seating ?? plainSeating(open.wait.deciders), title: proposed.title };

  try {
    const judged = await judge(ports, open, { plan, policy, proposed: proposed.input, edited });
    return (
      objectionIn(judged, policy) ??
      (await workOutAgain(ports, open, { plan, policy, proposed: proposed.input, edited }, judged.fields))
    );
  } catch (error) {
    if (error instanceof TooLongAWay)
      return refusal(
        changed,
        phrase(
          'cannot be changed: the run has come too long a way to tell whether it would have taken another',
          'lässt sich nicht ändern: Der Lauf ist zu lang, um zu prüfen, ob er damit einen anderen Weg genommen hätte',
        ),
      );
    if (!isStepsFault(error)) throw error;
    return refusal(
      changed,
      phrase(
        `cannot be changed, since it is then unclear who has to approve. ${withoutPeriod(en(error.phrase))}`,
        `lässt sich nicht ändern, da dann unklar ist, wer freigeben muss. ${withoutPeriod(de(error.phrase))}`,
      ),
    );
  }
}

interface Case {
  plan: Plan;
  policy: ApprovalPolicy;
  proposed: JsonObject;
  edited: JsonObject;
}

function policyFor({ workflow }: Plan, stepId: string | null, tool: string): ApprovalPolicy {
  const step = workflow.steps.find(({ id }) => id === stepId);
  const use = (step ? dependenciesOf(step) : []).find(({ type, name }) => type === 'tool' && name === tool);
  const approval = (use?.holder as ToolUse | undefined)?.approval;
  return typeof approval === 'object' ? approval : {};
}

const mostProblems = 20;

function refusal(paths: Keys[], message: Phrase): { problems: Problem[] } {
  const pathOf = (keys: Keys) =>
    formatPath(['input', ...keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key))]);
  return { problems: paths.slice(0, mostProblems).map((keys) => ({ path: pathOf(keys), message })) };
}

function mayTestValues(step: Step): boolean {
  if (step.kind === 'action') return typeof step.approval === 'object' && step.approval.when !== undefined;
  return step.kind === 'condition' || step.kind === 'call';
}

async function judge(
  ports: EditPorts,
  { run }: OpenWait,
  { plan, policy, proposed, edited }: Case,
): Promise<EditJudgement> {
  const { count = null, approvers = null, exclude = null, title = null } = policy;
  const terms = { count, approvers, exclude, title, escalate: policy.escalate?.to ?? null };
  const mayHaveBranched = !!run.parent || plan.workflow.steps.some(mayTestValues);
  const readsFields = namesUsedBy(terms).some((name) => name !== 'input');
  if (!readsFields && (policy.editable || !mayHaveBranched)) return { unknownTerms: [], fields: {} };
  return ports.worker.compute(run, 'judgeEdit', [
    { runs: await readRunAndAncestors(ports.store, run), proposed, edited, terms },
  ]);
}

/** By listing an input in `editable`, the author accepts edits with which the run would have taken another path. */
function objectionIn({ detour, unknownTerms }: EditJudgement, { editable }: ApprovalPolicy) {
  if (detour && !editable) {
    const { input, step, isCertain } = detour;
    const cause = isCertain
      ? phrase('the run would have taken', 'Der Lauf hätte')
      : phrase('it cannot be told whether the run would have taken', 'Womöglich hätte der Lauf');
    return refusal(
      [input],
      phrase(
        `cannot be changed like this: ${en(cause)} another path at the step "${step}". Reject it, and have it started again with the right value`,
        `lässt sich so nicht ändern: ${de(cause)} bei Schritt „${step}“ einen anderen Weg genommen. Lehnen Sie ab, damit er mit dem richtigen Wert neu gestartet wird`,
      ),
    );
  }
  const needed = editable ? ['count'] : ['count', 'approvers', 'exclude'];
  const unknown = unknownTerms.find(({ term }) => needed.includes(term));
  return (
    unknown &&
    refusal(
      [unknown.input],
      phrase(
        `cannot be changed: the approval's "${unknown.term}" depends on it in a way that cannot be worked out again`,
        `lässt sich nicht ändern: „${unknown.term}“ der Freigabe hängt davon ab und lässt sich nicht neu berechnen`,
      ),
    )
  );
}

/** @param changedFields The fields that the edited inputs were made of, as they would have been. */
async function workOutAgain(
  { store, worker }: EditPorts,
  { run, wait, situation: { roster, now } }: OpenWait,
  { plan, policy, proposed, edited }: Case,
  changedFields: Fields,
): Promise<WeighedEdit> {
  const over = (input: JsonObject, fields: Fields = {}): SeatingContext => ({
    ...{ run, plan, roster, now },
    async render(template: Json) {
      const scope = await scopeOf(store.values, { run, plan }, namesUsedBy(template), { input });
      return worker.compute(run, 'render', [template, { ...scope, fields: { ...scope.fields, ...fields } }]);
    },
  });
  const after = over(edited, changedFields);
  const { named = null, ...terms } = termsOf(policy);
  // If the same members are named, their seats stay even if all of them have left, since an admin may have filled them.
  const namesTheSame =
    canonicalJson(await after.render(named)) === canonicalJson(await over(proposed).render(named));
  const seating = await workOutSeating(namesTheSame ? terms : termsOf(policy), after);
  // Whoever a field names stays excluded. Otherwise an edit could pass off the submitter as someone else.
  const { excluded } = await workOutSeating({ exclude: policy.exclude }, over(edited));
  return {
    seating: {
      ...seating,
      ...(namesTheSame && { seats: (wait.seating ?? plainSeating(wait.deciders)).seats }),
      excluded: [...new Set([...seating.excluded, ...excluded])],
    },
    title: await titleOf(policy, after.render),
  };
}
