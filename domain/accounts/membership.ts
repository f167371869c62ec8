import { fingerprint } from '../../engine/fingerprint.ts';
import type { Account, Person } from '../../schemas/accounts/accounts.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { findRun } from '../../store/runs/runs.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import {
  findWorkspacesOf,
  insertWorkspace,
  type MemberRecord,
  type WorkspaceRecord,
} from '../../store/workspaces/workspaces.ts';
import { notFound } from '../errors.ts';
import { recentHandoversOf } from '../handovers/telling.ts';
import { findWaitByPublicId } from '../runs/wait-access.ts';
import { settingsOf } from '../workspaces/settings.ts';
import { markMembers } from './marks.ts';

/** Whoever joins again is the same member, and finds their runs and workflows. */
export function memberIdOf(
  workspace: Pick<WorkspaceRecord, '_id'> & Partial<WorkspaceRecord>,
  { id }: Person,
): string {
  return (
    (workspace.account === id && workspace.owner) || `mem_${fingerprint([workspace._id, id]).slice(0, 26)}`
  );
}

/** The personal one comes last, and is made when it is first missed. */
async function workspacesOf(person: Person): Promise<WorkspaceRecord[]> {
  const found = await findWorkspacesOf(person.id);
  const isMarked = ({ account, unverified }: MemberRecord) => account === person.id && unverified;
  // The OpenID provider verifies an email at a sign-in, without a word to the members.
  if (!person.unverified && found.some(({ members }) => members.some(isMarked))) {
    await markMembers(person.id, { unverified: undefined });
    return workspacesOf(person);
  }
  const isPersonal = ({ account }: WorkspaceRecord) => Number(account === person.id);
  if (found.some(isPersonal)) return found.sort((a, b) => isPersonal(a) - isPersonal(b));
  const { id: account, name, email, unverified, preferences } = person;
  const _id = newId('wsp');
  const owner = memberIdOf({ _id }, person);
  const members = [{ id: owner, name, email, role: 'admin' as const, account, unverified, ...preferences }];
  await insertWorkspace({ _id, owner, account, settings: { name }, members, revision: 1 });
  return workspacesOf(person);
}

export async function membershipsOf(person: Person) {
  return (await workspacesOf(person)).flatMap((workspace) =>
    membersOf(workspace)
      .filter(({ account }) => account === person.id)
      .map((member) => ({
        name: settingsOf(workspace).name,
        member,
        isPersonal: workspace.account === person.id,
      })),
  );
}

export async function getAccount(person: Person): Promise<Account> {
  const workspaces = (await membershipsOf(person)).map(({ member: { workspace, id, role }, ...rest }) => ({
    id: workspace,
    member: id,
    role,
    ...rest,
  }));
  const handedOver = await recentHandoversOf(person.email);
  const { preferences, ...identity } = person;
  return { ...identity, workspaces, ...(handedOver.length > 0 && { handedOver }) };
}

async function memberIn(person: Person, workspace: string | undefined, what: Phrase): Promise<Member> {
  const found = (await membershipsOf(person)).find(
    ({ member }) => (workspace ?? member.workspace) === member.workspace,
  );
  if (!found) throw notFound(what);
  return found.member;
}

/** Who the person is in a workspace; by default in their first. */
export function memberFor(person: Person, workspace?: string): Promise<Member> {
  const what =
    workspace === undefined
      ? phrase('workspace', 'Der Arbeitsbereich')
      : phrase(`workspace "${workspace}"`, `Der Arbeitsbereich „${workspace}“`);
  return memberIn(person, workspace, what);
}

/** For a link, which names no workspace: who the person is where this run or wait belongs. */
export async function memberAt(person: Person, kind: 'run' | 'request', id: string): Promise<Member> {
  const found = await (kind === 'run' ? findRun : findWaitByPublicId)(id);
  const name = kind === 'run' ? phrase('run', 'Der Lauf') : phrase('request', 'Die Anfrage');
  return memberIn(person, found?.workspace ?? '', phrase(`${en(name)} "${id}"`, `${de(name)} „${id}“`));
}
