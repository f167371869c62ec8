import { didYouMean } from '../../schemas/check.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Installation } from '../../schemas/definitions/publishing.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { formatPath, type Problem } from '../../schemas/problems.ts';
import { findConnectionsAt } from '../../store/connections/connections.ts';
import type { Owned } from '../../store/database.ts';
import type { InstallationRecord } from '../../store/definitions/installations.ts';
import { chooseConnection, servicesNeededBy } from '../connections/choice.ts';
import { NeedsConnection } from '../connections/credentials.ts';
import { invalid } from '../errors.ts';

type Named = Record<string, string>;

export async function checkNamedConnections(holder: Owned, plan: Plan, named: Named): Promise<void> {
  const needed = await servicesNeededBy(plan);
  const problems: Problem[] = [];
  for (const [service, key] of Object.entries(named)) {
    const path = formatPath(['connections', service]);
    const keys = (await findConnectionsAt(holder, service)).map((connection) => connection.key);
    if (!needed.includes(service)) {
      const remedy = didYouMean(
        service,
        needed,
        phrase(`It needs ${needed.join(', ') || 'none'}`, `Sie braucht ${needed.join(', ') || 'keine'}`),
      );
      problems.push({
        path,
        message: phrase(
          `is no service at which this version needs a connection. ${en(remedy)}`,
          `ist kein Dienst, zu dem diese Version eine Verbindung braucht. ${de(remedy)}`,
        ),
      });
    } else if (!keys.includes(key)) {
      const remedy = didYouMean(
        key,
        keys,
        phrase('Connect it first, under Tools', 'Legen Sie die Verbindung zuerst unter „Werkzeuge“ an'),
      );
      problems.push({
        path,
        message: phrase(
          `"${key}" is none of your connections to ${service}. ${en(remedy)}`,
          `„${key}“ ist keine Ihrer Verbindungen zu ${service}. ${de(remedy)}`,
        ),
      });
    }
  }
  if (problems.length) throw invalid(problems);
}

/** For each service that the plan needs, the connection that would be used now, if there is one. */
async function choices(holder: Owned, plan: Plan, named: Named | undefined) {
  const needed = await servicesNeededBy(plan);
  return Promise.all(
    needed.map(async (service) => {
      const chosen = await chooseConnection(holder, service, named);
      return { service, chosen: chosen instanceof NeedsConnection ? undefined : chosen };
    }),
  );
}

const namesIn = (chosen: Awaited<ReturnType<typeof choices>>): Named =>
  Object.fromEntries(chosen.flatMap(({ service, chosen }) => (chosen ? [[service, chosen.key]] : [])));

const missingIn = (all: Awaited<ReturnType<typeof choices>>): string[] =>
  all.flatMap(({ service, chosen }) => (chosen && !chosen.problem ? [] : service));

export async function missingConnections(holder: Owned, plan: Plan, named?: Named): Promise<string[]> {
  return missingIn(await choices(holder, plan, named));
}

/** Names the only connection at each other service too, so that connecting a second one changes nothing. */
export async function completeConnections(holder: Owned, plan: Plan, named: Named = {}): Promise<Named> {
  return { ...named, ...namesIn(await choices(holder, plan, named)) };
}

export async function describeConnections(
  installation: InstallationRecord,
  plan: Plan,
): Promise<Pick<Installation, 'connections' | 'missingConnections'>> {
  const all = await choices(installation, plan, installation.connections);
  if (all.length === 0) return {};
  const stillNeeded = Object.entries(installation.connections).filter(([name]) =>
    all.some(({ service }) => service === name),
  );
  return {
    connections: { ...Object.fromEntries(stillNeeded), ...namesIn(all) },
    missingConnections: missingIn(all),
  };
}
