import type { RunFacts } from '../../engine/run-facts.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { CommonServices } from '../services.ts';

type Site = Pick<CommonServices, 'publicUrl'>;
type Person = Pick<Member, 'id' | 'email'>;

/** For a run that a schedule, a webhook, an event or a public form starts for this owner. */
export function factsOfTriggeredRun({ publicUrl }: Site, { id, email }: Person): RunFacts {
  return { publicUrl, owner: email ?? id };
}

/** For a run that a member starts: through the API, the app, a chat or an MCP client. They also own it. */
export function factsOfStartedRun(site: Site, member: Person): RunFacts {
  const facts = factsOfTriggeredRun(site, member);
  return { ...facts, startedBy: facts.owner };
}
