import { checkToolInput } from '../../../compiler/tool-input.ts';
import type { TriggerOf } from '../../../schemas/definitions/triggers.ts';
import { phrase } from '../../../schemas/phrase.ts';
import type { ConnectionRecord } from '../../../store/connections/connections.ts';
import type { InstallationRecord } from '../../../store/definitions/installations.ts';
import { findEvent } from '../../../tools/catalog.ts';
import { ToolFault } from '../../../tools/faults.ts';
import { discreetly, parseInput } from '../../../tools/service-calls.ts';
import type { Account, PollContext, ServiceEvent } from '../../../tools/service.ts';
import { withAccount } from '../../connections/accounts.ts';
import { chooseConnection } from '../../connections/choice.ts';
import { hostingOf } from '../../connections/connections.ts';
import { contextOf, NeedsConnection, noAccount } from '../../connections/credentials.ts';
import { findProvider } from '../../connections/providers.ts';
import { residencyProblem } from '../../models/residency.ts';
import type { CommonServices } from '../../services.ts';
import { entitledOwnerOf } from '../start.ts';

/** An installation's event at its owner's account. */
export interface Watch {
  event: ServiceEvent;
  input: unknown;
  connection?: ConnectionRecord;
  /** A cursor is good only for this. With another, polling begins from now. */
  subject: string;
  /** Runs the event's code with fresh credentials. */
  reach<T>(work: (context: PollContext) => Promise<T>): Promise<T>;
}

/** Throws a `ToolFault` or `NeedsConnection` if the service may not or cannot be asked. */
export async function watchOf(
  services: CommonServices,
  installation: InstallationRecord,
  trigger: TriggerOf<'integration'>,
): Promise<Watch> {
  const { workspace, connections, listening } = installation;
  if (!(await entitledOwnerOf(installation)))
    throw new ToolFault(
      'refused',
      phrase(
        'its owner may no longer use the workflow',
        'die Person, der die Installation gehört, darf den Workflow nicht mehr verwenden',
      ),
    );
  const found = findEvent(trigger.event);
  const provider = found && (await findProvider(services, workspace, found.service));
  if (!provider)
    throw new ToolFault(
      'refused',
      phrase('this Stellwerk has no such event', 'dieses Stellwerk kennt das Ereignis nicht'),
    );
  if (provider.connect && installation.awaitsHandover)
    throw new ToolFault(
      'refused',
      phrase(
        'it was handed over, and its new owner has not accepted it yet',
        'die Installation wurde übergeben, und das neue Mitglied hat sie noch nicht angenommen',
      ),
    );
  const connection = provider.connect && (await chooseConnection(installation, provider.key, connections));
  if (connection instanceof NeedsConnection) throw connection;
  const problem = await residencyProblem(workspace, provider.name, hostingOf(provider, connection));
  if (problem) throw new ToolFault('refused', problem);

  const http = await services.outbound.clientFor(installation);
  const typed = checkToolInput(found.contract.input, trigger.input);
  return {
    event: found.event,
    input: parseInput(found.event.input, typed.ok ? typed.value : trigger.input),
    connection,
    subject: `${String(listening)}/${connection?.identity ?? ''}`,
    reach(work) {
      const withContext = async (account: Account) => {
        const cleanUps: (() => unknown)[] = [];
        const context = { ...contextOf(http, provider, account), atEnd: cleanUps.push.bind(cleanUps) };
        try {
          return await discreetly(account, () => work(context));
        } finally {
          await Promise.allSettled(cleanUps.map((cleanUp) => Promise.resolve().then(cleanUp)));
        }
      };
      return connection ? withAccount(services, provider, connection, withContext) : withContext(noAccount);
    },
  };
}
