import { settle } from '../../engine/waits/waits.ts';
import {
  isSameService,
  presentAddressOf,
  type Addresses,
  type SameServiceRequest,
  type SameServiceResult,
} from '../../schemas/definitions/addresses.ts';
import { dialectOf } from '../../schemas/definitions/database.ts';
import { phrase } from '../../schemas/phrase.ts';
import { keyOfCause } from '../../schemas/runs/causes.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findIntegration, markSameService } from '../../store/definitions/integrations.ts';
import { readInterruptedBy } from '../../store/runs/interrupted.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, requireAdmin, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { portsOf } from './control.ts';

export async function getAddresses(member: Member, key: string): Promise<Addresses> {
  requireBuilder(member);
  const saved = await findIntegration(member.workspace, key);
  if (!saved) throw notFound(phrase(`integration "${key}"`, `Die Integration „${key}“`));
  const { definition, formerAddresses = [] } = saved;
  const address = presentAddressOf(definition);
  const former = formerAddresses.filter((each) => each.address !== address).toReversed();
  return {
    address,
    former: former.map((each) => ({
      address: each.address,
      isSameService: isSameService(each.address, address, formerAddresses),
    })),
  };
}

/** From now on, runs that were published for the former address call the present one. It is safe to repeat. */
export async function confirmSameService(
  services: ApiServices,
  member: Member,
  key: string,
  { from, to }: SameServiceRequest,
): Promise<SameServiceResult> {
  requireAdmin(member);
  const { address, former } = await getAddresses(member, key);
  if (to !== address)
    throw new Refusal(
      'conflict',
      phrase(
        `The address of "${key}" is ${address}, and not ${to}.`,
        `Die Adresse von „${key}“ ist ${address}, nicht ${to}.`,
      ),
    );
  if (!former.some((each) => each.address === from))
    throw invalid([
      {
        path: 'from',
        message: phrase(`is no former address of "${key}"`, `ist keine frühere Adresse von „${key}“`),
      },
    ]);
  if (dialectOf(from) !== dialectOf(to))
    throw invalid([
      {
        path: 'from',
        message: phrase(
          'is of another kind of service or database than "to"',
          'gehört zu einer anderen Art von Dienst oder Datenbank als „to“',
        ),
      },
    ]);
  await audited(member, { action: 'integration.same_service', subject: key, details: { from, to } }, () =>
    markSameService(member.workspace, key, { from, to }),
  );
  return { ...(await getAddresses(member, key)), resumed: await resumeStopped(services, member, key) };
}

/** A step checks its permission anew when it goes on. So a run that has a further reason to stop stops again. */
async function resumeStopped(services: ApiServices, member: Member, key: string): Promise<number> {
  const cause = keyOfCause({ reason: 'permission', service: key });
  let count = 0;
  for await (const run of readInterruptedBy(member.workspace, cause)) {
    const { _id: id, waiting } = run;
    if (!waiting || !(await settle(storedRuns, run, waiting, { status: 'resumed', by: handleOf(member) })))
      continue;
    portsOf(services).tell(id, (executions) => executions.wake(id, waiting));
    count++;
  }
  return count;
}
