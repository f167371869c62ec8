import { tracedBy } from '../../compiler/evidence/trace.ts';
import { namesTestedBy } from '../../compiler/rules.ts';
import { approvalFor } from '../../compiler/skeleton.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import type { ApprovalPolicy, ToolUse } from '../../schemas/definitions/steps.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { canonicalJson, own, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { en, type Phrase } from '../../schemas/phrase.ts';
import type { ApprovalReason } from '../../schemas/runs/approval-reasons.ts';
import { filesOf, type Extraction } from '../../schemas/runs/evidence.ts';
import { namedFilesLabel, repeatLabel, type Outcome } from '../../schemas/runs/waits.ts';
import { builtinDeedOf } from '../../schemas/waits/tool-titles.ts';
import type { ActiveStep } from '../active-step.ts';
import { isInvoiceData } from '../evidence/sources.ts';
import { fieldViewsOf, neverFilled, originsOfFields, withoutValues } from '../fields.ts';
import { fingerprint } from '../fingerprint.ts';
import type { ToolCall } from '../interlock/tool-call.ts';
import { isHalt, type Halt } from '../results.ts';
import { supervisionOf } from '../run-state.ts';
import { inheritSeating } from '../undo/approval.ts';
import { lockedKeys, termsOf, titleOf } from './approval-terms.ts';
import { labelsOfFields, labelsOfInput, unlessEmpty } from './labels.ts';
import { seatingFor } from './seating-terms.ts';
import { isCarried } from './seats.ts';
import { awaitOutcome, type NewWait } from './waits.ts';

/** A call as a step or a model wants it made. */
export interface Proposal {
  key: string;
  tool: ToolContract;
  input: JsonObject;
  /** For each key of the input, the outside sources that shaped its value. */
  origins: Record<string, string[]>;
  fixed: string[];
  approval: ToolUse['approval'];
  /** Says which write it may make a second time. A person is then asked, whatever `approval` says. */
  repeats?: Phrase;
  /** Why it waits even if the workflow would let it through. The approval then says so. */
  reason?: ApprovalReason;
  /** It needs no approval only as long as this holds, such as the auto mode of a chat. */
  isUnattended?: ToolCall['isUnattended'];
}

/** What a person is asked about: a call of a tool, or a supervisor's call of a workflow. */
export type Approvable = Omit<Proposal, 'tool'> & { tool: Pick<ToolContract, 'name' | 'readOnly'> };

export interface Rejection {
  by: string | null;
  unverified?: true;
  comment: string;
  expired: boolean;
}

export interface Approved {
  id: string;
  by: string;
  comment: string;
  edits: JsonObject;
  /** Everyone who has approved, in order. `by` is the last of them. */
  all: string[];
}

/** The value of `approval` in an action's fills. */
export function approvalInTemplates(
  approved: Pick<Approved, 'by' | 'all' | 'comment'> | undefined,
): JsonObject {
  return approved ? { by: approved.by, all: approved.all, comment: approved.comment } : {};
}

/** Empty if the call needs no approval. */
export interface Verdict {
  approved?: Approved;
  rejection?: Rejection;
}

function rejectionIn(outcome: Outcome): Rejection | undefined {
  if (outcome.status === 'approved') return undefined;
  if (outcome.status === 'rejected')
    return { by: outcome.by, unverified: outcome.unverified, comment: outcome.comment, expired: false };
  return { by: null, comment: '', expired: true };
}

/** Makes a call wait for approval in any case. The rest of its policy, such as who approves, still holds. */
export function needingApproval(proposal: Proposal, reason: ApprovalReason): Proposal {
  const { approval } = proposal;
  return {
    ...proposal,
    reason,
    approval: typeof approval === 'object' ? { ...approval, when: undefined } : true,
  };
}

/**
 * Waits for a person where the policy asks for one.
 * @param findExtractions Searches files, so it is called only if a person is really asked.
 */
export async function seekApproval(
  step: ActiveStep,
  proposal: Approvable,
  findExtractions?: () => Promise<Extraction[]>,
): Promise<Verdict | Halt> {
  const { key, tool, input, repeats } = proposal;
  const approval = approvalFor(proposal.approval, tool);
  if (approval === false && !repeats) return {};
  const policy = typeof approval === 'boolean' ? {} : approval;
  if (policy.when && !repeats) {
    const scope = await step.scope(namesTestedBy(policy.when), { input });
    if (!(await step.compute('asksForApproval', policy.when, scope))) return {};
  }

  // A model that proposes a rejected call again gets the same answer, and nobody is asked twice.
  // For a supervisor's children, that holds across their runs.
  const supervision = supervisionOf(step.run);
  const place = supervision ? step.key.replace(step.run._id, () => supervision.visit) : step.key;
  const sameCall = fingerprint([place, tool.name, input]);
  const waitKey = `${key}/approval`;
  let given: Verdict | undefined;
  for (const earlier of await step.store.waits.findForProposal(sameCall)) {
    const verdict = earlier.outcome && verdictOf(earlier._id, await step.loadValue(earlier.outcome));
    if (verdict?.rejection) return verdict;
    if (earlier.key === waitKey) given = verdict;
  }
  if (given) return given;
  const describe = async () => ({
    ...(await describeApproval(step, proposal, policy, await findExtractions?.())),
    proposal: sameCall,
  });
  const decided = await awaitOutcome(step, waitKey, describe);
  return isHalt(decided) ? decided : verdictOf(decided.id, decided.outcome);
}

function verdictOf(id: string, outcome: Outcome): Verdict {
  return outcome.status === 'approved'
    ? { approved: { id, ...outcome, all: (outcome.votes ?? [outcome]).map(({ by }) => by) } }
    : { rejection: rejectionIn(outcome) };
}

async function describeApproval(
  step: ActiveStep,
  proposal: Approvable,
  policy: ApprovalPolicy,
  found: Extraction[] = [],
): Promise<NewWait> {
  const { tool, input, fixed, origins, repeats, reason } = proposal;
  const { show: shown = [], editable, timeoutSeconds } = policy;
  const named = filesNamedIn(input, step.run.files);
  const show = fieldViewsOf({
    ...(named.length > 0 && { [namedFilesLabel]: { value: named, origins: [] } }),
    ...(repeats && { [repeatLabel]: { value: en(repeats), origins: [] } }),
    ...(reason && { [reason.label]: { value: reason.text, origins: [] } }),
    ...withoutValues(shown, neverFilled),
    ...(await step.fields(shown)),
  });
  const workedOut = await seatingFor(step, termsOf(policy), { input });
  const seating = await inheritSeating(step.store, step.run, workedOut);
  const extractions = tracedBy(found).trace?.extractions;
  const templates = step.definition?.kind === 'action' ? step.definition.input : {};
  const documents = await invoicesBehind(step, [...namesUsedBy(templates), ...shown]);
  const visible = stringifyJson([input, show, filesOf(extractions ?? []), documents]);
  const { workflow, tools } = step.plan;
  const { input: schema = {}, endpoint, titles } = own(tools, tool.name) ?? {};
  const isBuiltin = !endpoint || endpoint.type === 'builtin' || endpoint.type === 'service';
  return {
    request: {
      type: 'approval',
      tool: tool.name,
      titles,
      // The step of an undo run has another name at each visit, so that could not be looked up later.
      title:
        (await titleOf(policy, (template) => step.render(template, { input }))) ??
        step.run.current.takesBack?.name,
      input,
      fixed: [...new Set([...fixed, ...lockedKeys(policy, input)])],
      count: policy.count === undefined ? undefined : seating?.count,
      editable,
      origins,
      extractions,
      documents: documents.length > 0 ? documents : undefined,
      show,
      repeats,
      labels: unlessEmpty(labelsOfFields(workflow, shown)),
      inputLabels: unlessEmpty(labelsOfInput(workflow, { input, templates, schema })),
      replacesBuiltin: (!isBuiltin && builtinDeedOf(tool.name) !== undefined) || undefined,
    },
    seating,
    expiresAt:
      timeoutSeconds === undefined ? undefined : new Date(step.now().getTime() + timeoutSeconds * 1000),
    files: step.run.files.map(({ id }) => id).filter((id) => visible.includes(id)),
  };
}

/** The electronic invoices that these fields were read from. Other fields are not loaded. */
async function invoicesBehind(step: ActiveStep, names: string[]): Promise<string[]> {
  const fields = await step.fields(
    names.filter((name) => isInvoiceData({ origins: originsOfFields(step.run, [name]) })),
  );
  const read = Object.values(fields).flatMap((field) =>
    'value' in field ? (field.trace?.readFrom ?? []) : [],
  );
  return step.run.files.map(({ id }) => id).filter((id) => read.includes(id));
}

/** A model gives a file by its id, or under a name of its own. An approver must see which file that is. */
function filesNamedIn(input: JsonObject, files: FileRef[]): FileRef[] {
  const text = files.length > 0 ? canonicalJson(input) : '';
  return files.filter((file) => text.includes(file.id) && !text.includes(canonicalJson(file)));
}

/** Checks the stored approval and its votes, and not the caller's word for it, against the values about to be sent. */
export async function requireCover(
  step: ActiveStep,
  { key, approval, tool, input }: ToolCall,
): Promise<void> {
  if (approval === undefined) return;
  const wait = await step.store.waits.find(approval);
  const [request, outcome] = wait?.outcome
    ? [await step.loadValue(wait.request), await step.loadValue(wait.outcome)]
    : [];
  const isCovered =
    wait?.key === `${key}/approval` &&
    request?.type === 'approval' &&
    outcome?.status === 'approved' &&
    request.tool === tool.name &&
    canonicalJson({ ...request.input, ...outcome.edits }) === canonicalJson(input) &&
    // Without `count` and `exclude` the outcome is the one vote that it takes.
    (!wait.seating?.peopleOnly || isCarried(wait.seating, fingerprint(input)));
  if (!isCovered) throw new Error(`The approval ${approval} does not cover the write ${key}.`);
}
