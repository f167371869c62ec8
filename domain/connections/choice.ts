import type { Plan } from '../../schemas/definitions/plan.ts';
import { own } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { findConnectionsAt, type ConnectionRecord } from '../../store/connections/connections.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { findEvent } from '../../tools/catalog.ts';
import type { Account } from '../../tools/service.ts';
import type { CommonServices } from '../services.ts';
import { NeedsConnection } from './credentials.ts';

/**
 * The connection that the installation names, or else the owner's only one at the service. Between several
 * it never guesses, so that nothing goes out from the wrong account.
 */
export async function chooseConnection(
  holder: Owned,
  service: string,
  named: Record<string, string> = {},
): Promise<ConnectionRecord | NeedsConnection> {
  const key = own(named, service);
  const found = (await findConnectionsAt(holder, service)).filter(
    (connection) => key === undefined || connection.key === key,
  );
  if (found.length > 1) {
    return new NeedsConnection(
      phrase(
        `There are several connections to ${service}. Name one in the "connections" of the installation or conversation`,
        `Es gibt mehrere Verbindungen zu ${service}. Wählen Sie eine in der Installation oder in der Unterhaltung aus`,
      ),
    );
  }
  const command = key === undefined || key === service ? service : `${key} --service ${service}`;
  return (
    found[0] ??
    new NeedsConnection(
      phrase(
        `The connection "${key ?? service}" is missing. Make it under Tools, or with "stellwerk connect ${command}"`,
        `Die Verbindung „${key ?? service}“ fehlt. Stellen Sie sie unter „Werkzeuge“ her oder mit „stellwerk connect ${command}“`,
      ),
    )
  );
}

/** The operator pays for searches as for the model, so the key serves the same workspaces. */
export async function searchKeyFor({ search }: CommonServices, { workspace }: { workspace: string }) {
  return search && (search.isForAll || (await loadWorkspace(workspace)).first) ? search.key : undefined;
}

/** In a chat, the operator's search key stands in for a member who has connected none. */
export async function operatorsAccountFor(
  services: CommonServices,
  holder: Owned,
  service: string,
): Promise<Account | undefined> {
  const searchKey = service === 'tavily' && (await searchKeyFor(services, holder));
  if (!searchKey || (await findConnectionsAt(ownedBy(holder), service)).length > 0) return undefined;
  return { fields: { apiKey: searchKey }, secrets: [searchKey] };
}

/** The services at which a plan needs a connection: for its trigger, its tools, and all that it calls. */
export async function servicesNeededBy(plan: Plan): Promise<string[]> {
  const { trigger } = plan.workflow;
  const needed = [trigger.type === 'integration' ? findEvent(trigger.event)?.contract.connection : undefined];
  const plans = new Map([['', plan]]);
  // A map visits what is added while it is iterated.
  for (const { tools, workflows = {} } of plans.values()) {
    needed.push(...Object.values(tools).map(({ connection }) => connection));
    for (const pin of Object.values(workflows))
      if (!plans.has(pin.plan)) plans.set(pin.plan, await loadPlan(pin.plan));
  }
  return [...new Set(needed.filter((service) => service !== undefined))].sort();
}
