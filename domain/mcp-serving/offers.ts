import type { Plan } from '../../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { mapPhrase, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import { followTool, type ServedWorkflow } from '../../schemas/runs/mcp-serving.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { listInstallations, type InstallationRecord } from '../../store/definitions/installations.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { compute } from '../computation/compute.ts';
import { pinnedCallees } from '../definitions/callees.ts';
import { ownInstallation } from '../installations/installations.ts';
import { isSigned } from '../triggers/secrets.ts';
import { mayUse } from '../workspaces/access.ts';

export interface Offer {
  installation: InstallationRecord;
  plan: Plan;
  /** Why an MCP client may not start it. */
  withheld: Phrase | null;
}

async function whyWithheld(workspace: string, plan: Plan): Promise<Phrase | null> {
  const { key, trigger } = plan.workflow;
  if (key === followTool)
    return phrase(
      "Its key is the name of Stellwerk's own tool.",
      'Sein Schlüssel ist der Name eines Werkzeugs von Stellwerk.',
    );
  if (trigger.type === 'integration')
    return phrase(
      "It trusts its input to be a service's event.",
      'Er vertraut darauf, dass seine Eingabe das Ereignis eines Dienstes ist.',
    );
  if (isSigned(trigger))
    return phrase(
      'It trusts its input to be signed by a sender.',
      'Er vertraut darauf, dass ein Absender seine Eingabe signiert hat.',
    );
  const fields = Object.entries(fieldsOfTrigger(trigger));
  const consent = fields.find(([, field]) => field.mustBeTrue);
  if (consent)
    return phrase(
      `Only a person can agree to "${consent[0]}".`,
      `Nur ein Mensch kann „${consent[0]}“ zustimmen.`,
    );
  // Publishing took a form's values for the member's own. A model's may come from anything that it has read.
  const [exposure] = await compute(
    workspace,
    'checkOriginsOfGiven',
    { plan, callees: await pinnedCallees(plan) },
    fields.map(([name]) => [name, phrase(`an MCP client's "${name}"`, `„${name}“ von einem MCP-Client`)]),
  );
  return exposure ? mapPhrase(exposure.message, (text) => `${formatPath(exposure.path)}: ${text}.`) : null;
}

async function offerOf(installation: InstallationRecord): Promise<Offer> {
  const plan = await loadPlan(installation.plan);
  return { installation, plan, withheld: await whyWithheld(installation.workspace, plan) };
}

export async function findOffer(member: Member, key: string): Promise<Offer> {
  return offerOf(await ownInstallation(member, key));
}

/** An installation outlasts the access to its workflow. */
export async function listOffers(member: Member, query: PageQuery): Promise<Page<Offer>> {
  const { items, next } = await listInstallations(member.id, query);
  const offers = await Promise.all(
    items.map(async (installation) => {
      const workflow = await findWorkflow(member.workspace, installation.workflow);
      return workflow?._id === installation.workflowId && mayUse(member, workflow)
        ? [await offerOf(installation)]
        : [];
    }),
  );
  return { items: offers.flat(), next };
}

export async function getServedWorkflows(member: Member, query: PageQuery): Promise<Page<ServedWorkflow>> {
  const { items, next } = await listOffers(member, query);
  return {
    items: items.map(({ installation: { workflow, version }, withheld }) => ({
      workflow,
      version,
      withheld,
    })),
    next,
  };
}
