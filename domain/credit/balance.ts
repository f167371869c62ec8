import { fingerprint } from '../../engine/fingerprint.ts';
import type { Credit } from '../../schemas/credit/credit.ts';
import { toEuros, toMicro } from '../../schemas/credit/euros.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { addToBalance, loadLedger, monthOf, setBalance } from '../../store/credit/ledgers.ts';
import { newId } from '../../store/ids.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { invalid, Refusal } from '../errors.ts';
import { requireAdmin } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { todayIn } from '../workspaces/settings.ts';
import { sumOf } from './caps.ts';

export async function getCredit({ workspace, id, monthlyLimitEur }: Member): Promise<Credit> {
  const { balance, holds: reservations, spent } = await loadLedger(workspace);
  const month = monthOf(todayIn(await loadWorkspace(workspace)));
  return {
    balanceEur: balance === null ? null : toEuros(balance),
    reservedEur: toEuros(sumOf(reservations.filter(({ isSent }) => isSent))),
    month,
    spentEur: toEuros(spent[id]?.[month] ?? 0),
    monthlyLimitEur: monthlyLimitEur ?? null,
  };
}

export async function putBalance(admin: Member, balanceEur: number | null): Promise<Credit> {
  requireAdmin(admin);
  const { workspace } = admin;
  const details = { balanceEur, beforeEur: (await getCredit(admin)).balanceEur };
  await audited(admin, { action: 'credit.set', subject: workspace, details }, () =>
    setBalance(workspace, balanceEur === null ? null : toMicro(balanceEur)),
  );
  return getCredit(admin);
}

export async function topUp(
  admin: Member,
  amountEur: number,
  idempotencyKey = newId('top'),
): Promise<Credit> {
  requireAdmin(admin);
  const { workspace } = admin;
  const key = fingerprint(idempotencyKey);
  const isAdded = await audited(
    admin,
    { action: 'credit.topped_up', subject: workspace, details: { amountEur } },
    () => addToBalance(workspace, toMicro(amountEur), toMicro(limits.euros), key),
  );
  const { balance, topUps } = await loadLedger(workspace);
  if (isAdded || topUps.includes(key)) return getCredit(admin);
  if (balance === null)
    throw new Refusal(
      'conflict',
      phrase(
        'The balance is unlimited, so nothing can be added. Set one first.',
        'Das Guthaben ist unbegrenzt, daher lässt sich nichts hinzufügen. Legen Sie zuerst eines fest.',
      ),
    );
  throw invalid([
    {
      path: 'amountEur',
      message: phrase(
        `would take the balance beyond ${limits.euros} €`,
        `würde das Guthaben über ${limits.euros.toLocaleString('de')} € erhöhen`,
      ),
    },
  ]);
}
