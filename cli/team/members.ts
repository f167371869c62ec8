import { route } from '../../client/api.ts';
import { Invitation, NewInvitation } from '../../schemas/workspaces/invitations.ts';
import { markIfUnverified } from '../../schemas/accounts/unverified.ts';
import { ChangedMember, Member, ServiceAccount } from '../../schemas/workspaces/members.ts';
import { Belongings, FormerMember, hasAnythingToHandOver } from '../../schemas/workspaces/handovers.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { table, timeOf } from '../terminal/text.ts';
import { readEurosOrNone, showEuros } from './euros.ts';
import { belongingLines } from './handovers.ts';

interface MemberOptions {
  role?: string;
  limit?: string;
  resume?: boolean;
  remove?: boolean;
  cancelRuns?: boolean;
  handTo?: string;
  belongings?: boolean;
}

function tableOf(members: Member[], invitations: Invitation[] = []) {
  return table(
    ['NAME', 'EMAIL OR ID', 'ROLE', 'MONTHLY LIMIT'],
    [
      ...members.map(({ id, name, email, role, unverified, disabled, monthlyLimitEur: limit }) => [
        name,
        markIfUnverified(email ?? id, unverified),
        disabled ? `${role} (disabled)` : role,
        limit === undefined ? '' : showEuros(limit),
      ]),
      ...invitations.map(({ email, role }) => ['(invited)', email, role, '']),
    ],
  );
}

async function list({ api, output, command }: Context): Promise<void> {
  const members = await api.list('/members', Member);
  const invitations = await api.list('/invitations', Invitation).catch(ignoring(403));
  const former = await api.list('/former-members', FormerMember).catch(ignoring(403));
  output.printAll(tableOf(members.items, invitations?.items));
  for (const { id, name, email = id } of former?.items ?? [])
    output.print(`${name} has left work behind: ${command(`members ${email} --hand-to MEMBER`)}`);
  output.document({ ...members, invitations: invitations?.items, former: former?.items });
}

const belongingsOf = ({ api }: Context, who: string) =>
  api.get(route`/members/${who}/belongings`, Belongings);

async function showBelongings(context: Context, who: string): Promise<void> {
  const belongings = await belongingsOf(context, who);
  context.output.print(`What depends on ${who}:`, ...belongingLines(belongings));
  context.output.document(belongings);
}

async function handOver(context: Context, who: string, handTo: string): Promise<void> {
  const { api, output } = context;
  const belongings = await belongingsOf(context, who);
  await api.send('DELETE', route`/members/${who}`, { query: { handTo } });
  output.print(`${who} is no longer a member, and this went to ${handTo}:`, ...belongingLines(belongings));
  output.print(`It uses the connections of ${handTo} once they have accepted it.`);
  output.document({ member: who, removed: true, handedTo: handTo, belongings });
}

async function remove(context: Context, who: string, cancelRuns = false): Promise<void> {
  const { api, output, command } = context;
  const left = cancelRuns ? undefined : await belongingsOf(context, who);
  await api.send('DELETE', route`/members/${who}`, { query: { cancelRuns: String(cancelRuns) } });
  output.print(
    `Removed ${who}. Their open runs ${cancelRuns ? 'are cancelled' : 'stop before their next call'}.`,
  );
  if (left && hasAnythingToHandOver(left))
    output.print(
      ...belongingLines(left),
      `To give this to a successor: ${command(`members ${who} --hand-to MEMBER`)}`,
      `To cancel the runs: ${command(`members ${who} --cancel-runs`)}`,
    );
  output.document({ member: who, removed: true });
}

async function change(
  { api, output }: Context,
  who: string,
  { role, limit, resume }: MemberOptions,
): Promise<void> {
  if (resume && limit === undefined) throw wrongUsage('--resume goes with --limit.');
  const path = route`/members/${who}`;
  const monthlyLimitEur = limit === undefined ? undefined : readEurosOrNone('--limit', limit);
  const member =
    (role ?? limit) === undefined
      ? await api.get(path, ChangedMember)
      : await api.call('PUT', path, ChangedMember, { body: { role, monthlyLimitEur, resume } });
  output.printAll(tableOf([member]));
  if (member.resumed !== undefined) output.print(`Runs that were resumed: ${member.resumed}.`);
  output.document(member);
}

export async function members(
  context: Context,
  who: string | undefined,
  options: MemberOptions,
): Promise<ExitCode> {
  if (who === undefined && Object.keys(options).length > 0)
    throw wrongUsage('Name the member by their email or id.');
  if (who === undefined) await list(context);
  else if (options.belongings) await showBelongings(context, who);
  else if (options.handTo !== undefined) await handOver(context, who, options.handTo);
  else if (options.remove || options.cancelRuns) await remove(context, who, options.cancelRuns);
  else await change(context, who, options);
  return exitCodes.success;
}

async function withdraw({ api, output }: Context, email: string): Promise<void> {
  const { items } = await api.list('/invitations', Invitation);
  const invitation = items.find((item) => item.email === email.trim().toLowerCase());
  if (!invitation) throw new Failure(`There is no open invitation for ${email}.`);
  await api.send('DELETE', route`/invitations/${invitation.id}`);
  output.print(`The link for ${invitation.email} no longer works.`);
  output.document({ ...invitation, withdrawn: true });
}

export async function invite(
  context: Context,
  email: string,
  options: { role?: string; withdraw?: boolean },
): Promise<ExitCode> {
  if (options.withdraw) {
    await withdraw(context, email);
    return exitCodes.success;
  }
  const { api, output } = context;
  const invitation = await api.call('POST', '/invitations', NewInvitation, {
    body: { email, role: options.role },
  });
  const life = `It works once, until ${timeOf(invitation.expiresAt)}`;
  if (invitation.url) output.print(`Give this link to ${invitation.email} alone. ${life}:`, invitation.url);
  else output.print(`A link was mailed to ${invitation.email}. ${life}.`);
  output.document(invitation);
  return exitCodes.success;
}

export async function addServiceAccount(
  { api, output }: Context,
  name: string,
  { role }: { role: string },
): Promise<ExitCode> {
  const account = await api.call('POST', '/service-accounts', ServiceAccount, { body: { name, role } });
  output.print(`Added ${name} as ${account.id}. Its key is shown only this once:`, account.key);
  output.document(account);
  return exitCodes.success;
}

/** For tables of things that name a member by id. One who has left keeps the id. */
export async function memberNames({ api }: Context): Promise<(id: string) => string> {
  const { items } = await api.list('/members', Member);
  const names = new Map(items.map(({ id, email, name }) => [id, email ?? name]));
  return (id) => names.get(id) ?? id;
}
