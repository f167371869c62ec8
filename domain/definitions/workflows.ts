import { calledKeys } from '../../compiler/outline/children.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { noRevision, type Draft, type WorkflowSummary } from '../../schemas/definitions/publishing.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { removeInstallationsOf } from '../../store/definitions/installations.ts';
import { findVersion, loadPlanIfReadable } from '../../store/definitions/plans.ts';
import {
  findWorkflow,
  insertWorkflow,
  listWorkflows,
  removeWorkflow,
  updateDraft,
  type WorkflowRecord,
} from '../../store/definitions/workflows.ts';
import { newId } from '../../store/ids.ts';
import { detachRunsFromInstallations, setAsideFormerRuns } from '../../store/runs/detaching.ts';
import { catalogOf } from '../catalog/catalog.ts';
import { notFound, Refusal } from '../errors.ts';
import { resolveSteps } from '../knowledge/steps.ts';
import { ModelChoice } from '../models/choice.ts';
import { checkPolicy } from '../models/policy.ts';
import type { ApiServices } from '../services.ts';
import { locate, readDefinition } from '../sources/reading.ts';
import { mayEdit, mayReadVersions, mayUse, namesOf, ownerOf, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { findCallees } from './callees.ts';
import { compileDefinition } from './compile.ts';
import { refuseWrittenSecrets } from './written-secrets.ts';

export async function usableWorkflow(member: Member, key: string): Promise<WorkflowRecord> {
  const workflow = await findWorkflow(member.workspace, key);
  if (!workflow || !mayUse(member, workflow))
    throw notFound(phrase(`workflow "${key}"`, `Der Workflow „${key}“`));
  return workflow;
}

/** A draft can call only what its editor may use. */
type EditedWorkflow = WorkflowRecord & { editor: Member };

export async function editableWorkflow(member: Member, key: string): Promise<EditedWorkflow> {
  const workflow = await usableWorkflow(member, key);
  if (!mayEdit(member, workflow))
    throw new Refusal(
      'forbidden',
      phrase(
        'Only its author or an admin can change a workflow.',
        'Nur wer den Workflow erstellt hat oder Admin ist, kann ihn ändern.',
      ),
    );
  return { ...workflow, editor: member };
}

const revisionOf = ({ draft }: WorkflowRecord) => fingerprint(draft);
const changedMeanwhile = () =>
  new Refusal(
    'conflict',
    phrase(
      'The draft has been changed since you read it. Read it again.',
      'Der Entwurf wurde geändert, seit Sie ihn geladen haben. Laden Sie ihn neu.',
    ),
  );

export function requireRevision(workflow: WorkflowRecord, revision: string | undefined): void {
  if (revision !== undefined && revision !== revisionOf(workflow)) throw changedMeanwhile();
}

/** Against the tools, the workflows and the workspace's rules as they are now. */
export async function compileDraft(
  { environmentProvider }: ApiServices,
  { workspace, key, draft, editor }: Pick<EditedWorkflow, 'workspace' | 'key' | 'draft' | 'editor'>,
) {
  const definition = await readDefinition(workspace, key, draft);
  const callees = await findCallees(editor, calledKeys(definition));
  const catalog = await catalogOf(workspace);
  const { plan, problems, warnings } = await compileDefinition(workspace, definition, catalog, callees);
  const policy =
    plan && checkPolicy(plan, callees, catalog, await ModelChoice.of(workspace, environmentProvider));
  const { knowledge, problems: unresolved } = await resolveSteps(editor, definition);
  const all = [...(policy?.problems ?? problems), ...unresolved];
  return {
    definition,
    plan: plan && all.length === 0 ? { ...plan, ...(knowledge && { knowledge }) } : undefined,
    problems: await locate(workspace, draft, all),
    warnings: await locate(workspace, draft, [...warnings, ...(policy?.warnings ?? [])]),
  };
}

function summaryOf(
  { key, name, published }: WorkflowRecord,
  { ofDraft }: { ofDraft: boolean },
): WorkflowSummary {
  const { access = 'private', version = null } = published ?? {};
  return { key, name: ofDraft ? name : (published?.name ?? key), access, version };
}

async function draftOf(services: ApiServices, workflow: EditedWorkflow): Promise<Draft> {
  const { plan, ...compiled } = await compileDraft(services, workflow);
  const changed = !plan || fingerprint(plan) !== workflow.published?.fingerprint;
  return {
    ...summaryOf(workflow, { ofDraft: true }),
    ...compiled,
    source: workflow.draft,
    revision: revisionOf(workflow),
    changed,
  };
}

/** Takes any mapping, however unfinished, so that no work is lost. */
export async function putWorkflow(
  services: ApiServices,
  member: Member,
  key: string,
  source: string,
  revision?: string,
): Promise<Draft> {
  requireBuilder(member);
  const definition = await readDefinition(member.workspace, key, source);
  await refuseWrittenSecrets(member.workspace, definition, source);
  const { name } = definition;
  const draft = { name: typeof name === 'string' ? name.slice(0, 200) || key : key, draft: source };
  const fresh = { _id: newId('wfl'), ...ownerOf(member), key, published: null, ...draft };
  const mayBeNew = revision === undefined || revision === noRevision;
  if (mayBeNew && !(await findWorkflow(member.workspace, key)))
    await setAsideFormerRuns(member.workspace, key);
  if (mayBeNew && (await insertWorkflow(fresh))) return draftOf(services, { ...fresh, editor: member });
  if (revision === noRevision)
    throw new Refusal(
      'conflict',
      phrase(
        `The key "${key}" is taken. Choose another.`,
        `Der Schlüssel „${key}“ ist vergeben. Wählen Sie einen anderen.`,
      ),
    );
  const before = await editableWorkflow(member, key);
  // A save whose answer was lost may be repeated.
  if (before.draft !== source) requireRevision(before, revision);
  const workflow = { ...before, ...draft };
  if (!(await updateDraft(workflow, revision && before.draft))) throw changedMeanwhile();
  return draftOf(services, workflow);
}

/** Editors get the draft. Others get the published definition, if it is public. */
export async function getWorkflow(services: ApiServices, member: Member, key: string): Promise<Draft> {
  const workflow = await usableWorkflow(member, key);
  if (mayEdit(member, workflow)) return draftOf(services, { ...workflow, editor: member });
  const { published } = workflow;
  const version = published && (await findVersion(workflow._id, published.version));
  const plan = version ? await loadPlanIfReadable(version._id) : undefined;
  const definition =
    version && mayReadVersions(member, workflow)
      ? await readDefinition(member.workspace, key, version.source)
      : undefined;
  return {
    ...summaryOf(workflow, { ofDraft: false }),
    description: plan?.workflow.description,
    definition,
    problems: [],
    warnings: [],
    changed: false,
  };
}

/** Only its author sees a workflow under the name of its draft. */
export async function getWorkflows(member: Member, query: PageQuery): Promise<Page<WorkflowSummary>> {
  const { items, next } = await listWorkflows(ownerOf(member), namesOf(member), query);
  return { items: items.map((each) => summaryOf(each, { ofDraft: each.owner === member.id })), next };
}

/** Its runs stay, and open ones finish. */
export async function deleteWorkflow(member: Member, key: string): Promise<void> {
  const { _id } = await editableWorkflow(member, key);
  await audited(member, { action: 'workflow.deleted', subject: key }, async () => {
    await removeInstallationsOf(_id);
    await detachRunsFromInstallations(member.workspace, key);
    await removeWorkflow(_id);
  });
}
