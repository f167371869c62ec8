import type { Usage, UsageQuery } from '../../schemas/credit/credit.ts';
import { toEuros } from '../../schemas/credit/euros.ts';
import type { Page } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { sumCharges } from '../../store/credit/charges.ts';
import { monthOf } from '../../store/credit/ledgers.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { invalid } from '../errors.ts';
import { overseenBy } from '../workspaces/access.ts';
import { memberNamesIn } from '../workspaces/member-names.ts';
import { todayIn } from '../workspaces/settings.ts';

export async function getUsage(
  member: Member,
  { by, limit, cursor = '0', ...range }: UsageQuery,
): Promise<Page<Usage>> {
  const to = range.to ?? todayIn(await loadWorkspace(member.workspace));
  const from = range.from ?? `${monthOf(to)}-01`;
  if (from > to)
    throw invalid([
      {
        path: 'from',
        message: phrase(`is after ${to}`, `liegt nach dem ${to.split('-').reverse().join('.')}`),
      },
    ]);
  if (!/^\d{1,9}$/.test(cursor))
    throw invalid([
      { path: 'cursor', message: phrase('must be the "next" of a page', 'muss das „next“ einer Seite sein') },
    ]);
  const skip = Number(cursor);
  const sums = await sumCharges({ ...overseenBy(member), from, to }, by, { skip, count: limit + 1 });
  const names = await memberNamesIn(member.workspace);
  const items = sums.slice(0, limit).map(({ _id, cost, estimated, ...counts }) => ({
    ..._id,
    memberName: _id.member && names.get(_id.member),
    ...counts,
    costEur: toEuros(cost),
    estimatedEur: toEuros(estimated),
  }));
  return { items, next: sums.length > limit ? String(skip + limit) : null };
}
