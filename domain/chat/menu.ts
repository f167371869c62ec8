import type { Mention } from '../../schemas/chat/conversations.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readPage } from '../../store/database.ts';
import { findWorkflow, listWorkflows } from '../../store/definitions/workflows.ts';
import { startableVersion, type Startable } from '../agents/startable.ts';
import { mayUse, namesOf, ownerOf } from '../workspaces/access.ts';

/** What the member would start now. Undefined if they may not. */
export async function permittedVersion(
  member: Member,
  { id, key, version }: { id?: string; key: string; version?: number },
): Promise<Startable | undefined> {
  const workflow = await findWorkflow(member.workspace, key);
  const isPermitted = workflow && (id ?? workflow._id) === workflow._id && mayUse(member, workflow);
  return isPermitted ? startableVersion(member, workflow, version) : undefined;
}

export function getMentions(member: Member, query: PageQuery): Promise<Page<Mention>> {
  async function read(count: number): Promise<Mention[]> {
    const found: Mention[] = [];
    for (let cursor: string | null = query.cursor ?? ''; cursor !== null && found.length < count;) {
      const page = await listWorkflows(ownerOf(member), namesOf(member), { limit: limits.pageSize, cursor });
      for (const startable of await Promise.all(page.items.map((each) => startableVersion(member, each)))) {
        if (!startable) continue;
        const { key, name = key, description } = startable.plan.workflow;
        found.push({ key, name, description });
      }
      cursor = page.next;
    }
    return found;
  }
  return readPage(query, read, ({ key }) => key);
}
