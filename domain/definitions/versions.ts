import { fingerprint } from '../../engine/fingerprint.ts';
import type { Publication, Version } from '../../schemas/definitions/publishing.ts';
import { stringifyJson } from '../../schemas/json.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findVersion, insertVersion, listVersions, type PlanRecord } from '../../store/definitions/plans.ts';
import { notePublished } from '../../store/definitions/workflows.ts';
import { invalid, notFound } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { readDefinition } from '../sources/reading.ts';
import { requireRoomForNewWork } from '../storage.ts';
import { mayReadVersions } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { compileDraft, editableWorkflow, requireRevision, usableWorkflow } from './workflows.ts';

export async function publish(
  services: ApiServices,
  member: Member,
  key: string,
  revision?: string,
): Promise<Publication> {
  const workflow = await editableWorkflow(member, key);
  requireRevision(workflow, revision);
  const { plan, problems, warnings } = await compileDraft(services, workflow);
  if (!plan) throw invalid(problems);
  await requireRoomForNewWork(member.workspace, stringifyJson(plan).length);
  const { name = key, access, sharedWith } = plan.workflow;
  const resultDetails = ({ version }: Publication) => ({ version });
  return audited(
    member,
    { action: 'workflow.published', subject: key, details: { access, sharedWith }, resultDetails },
    async () => {
      const version = await insertVersion(workflow, member.id, plan);
      await notePublished(workflow._id, {
        version,
        name,
        fingerprint: fingerprint(plan),
        access,
        sharedWith,
      });
      return { version, warnings };
    },
  );
}

function versionOf({ version, createdAt }: Pick<PlanRecord, 'version' | 'createdAt'>): Version {
  return { version: Number(version), publishedAt: createdAt.toISOString() };
}

export async function getVersions(member: Member, key: string, query: PageQuery): Promise<Page<Version>> {
  const { items, next } = await listVersions((await usableWorkflow(member, key))._id, query);
  return { items: items.map(versionOf), next };
}

export async function getVersion(member: Member, key: string, number: string): Promise<Version> {
  const workflow = await usableWorkflow(member, key);
  const record = /^\d{1,9}$/.test(number) && (await findVersion(workflow._id, Number(number)));
  if (!record) throw notFound(phrase(`version ${number} of "${key}"`, `Die Version ${number} von „${key}“`));
  const definition = mayReadVersions(member, workflow)
    ? await readDefinition(member.workspace, key, record.source)
    : undefined;
  return { ...versionOf(record), definition };
}
