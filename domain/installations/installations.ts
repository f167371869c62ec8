import { isDeepStrictEqual } from 'node:util';
import { scheduleOf } from '../../compiler/triggers/times.ts';
import type { Installation, InstallationRequest } from '../../schemas/definitions/publishing.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  changeAliasesOf,
  changeInstallation,
  findAliasesOf,
  findInstallation,
  installationIdOf,
  isDedupeIdTaken,
  listInstallations,
  removeAliasesOf,
  removeInstallation,
  type InstallationRecord,
} from '../../store/definitions/installations.ts';
import { findVersion, loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { noteAccepted } from '../../store/handovers/handovers.ts';
import { newId } from '../../store/ids.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { usableWorkflow } from '../definitions/workflows.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { addressKindOf, newAddress, urlOf } from '../triggers/addresses.ts';
import { listeningOf, pollingOf } from '../triggers/polling/listening.ts';
import { pollOnce } from '../triggers/polling/poll.ts';
import { needsSigningSecret, openSigningSecret, sealSigningSecret } from '../triggers/secrets.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { checkNamedConnections, completeConnections, describeConnections } from './connections.ts';

const definitionOf = async ({ plan }: { plan: string }) => (await loadPlan(plan)).workflow;

async function viewOf(services: ApiServices, installation: InstallationRecord): Promise<Installation> {
  const { workflow, version, paused, viewers, operators } = installation;
  const plan = await loadPlan(installation.plan);
  const { trigger } = plan.workflow;
  const handedOverUrls = await urlsOfAliases(services, installation);
  return {
    workflow,
    version,
    paused,
    viewers,
    operators,
    fields: fieldsOfTrigger(trigger),
    ...(trigger.type === 'webhook' && { webhookUrl: urlOf(services, installation, trigger.type) }),
    ...(needsSigningSecret(trigger) && {
      hasSigningSecret: !!openSigningSecret(services.vault, installation),
    }),
    ...(trigger.type === 'public_form' && { formUrl: urlOf(services, installation, trigger.type) }),
    ...(handedOverUrls.length > 0 && { handedOverUrls }),
    awaitsHandover: installation.awaitsHandover ?? undefined,
    ...(await describeConnections(installation, plan)),
    ...(trigger.type === 'integration' && !paused && { polling: await pollingOf(installation) }),
  };
}

async function urlsOfAliases(services: ApiServices, installation: InstallationRecord): Promise<string[]> {
  const urls = (await findAliasesOf(installation)).map(async (alias) => {
    const kind = addressKindOf((await definitionOf(alias)).trigger);
    return kind && urlOf(services, alias, kind);
  });
  return (await Promise.all(urls)).filter((url) => url !== undefined);
}

async function idsOfMembers(workspace: string, path: string, names: string[]): Promise<string[]> {
  const members = await Promise.all(names.map((name) => findListedMember(workspace, name)));
  const problems = names.flatMap((name, index) =>
    members[index]
      ? []
      : [
          {
            path: `${path}[${index}]`,
            message: phrase(
              `"${name}" is no member of this workspace`,
              `„${name}“ ist kein Mitglied dieses Arbeitsbereichs`,
            ),
          },
        ],
  );
  if (problems.length) throw invalid(problems);
  return [...new Set(members.flatMap((member) => member?.id ?? []))];
}

/** Only a schedule that goes on as it was still owes the run of a tick that is due. */
async function goesOn(before: InstallationRecord, definition: Workflow): Promise<boolean> {
  return !before.paused && isDeepStrictEqual(scheduleOf(await definitionOf(before)), scheduleOf(definition));
}

async function versionToInstall(
  member: Member,
  key: string,
  wanted: number | undefined,
  keepsVersion: boolean,
) {
  const { _id: workflowId, published } = await usableWorkflow(member, key);
  if (!published)
    throw new Refusal(
      'conflict',
      phrase(
        `"${key}" has no version yet. Publish it first.`,
        `„${key}“ hat noch keine Version. Veröffentlichen Sie den Workflow zuerst.`,
      ),
    );
  const kept = keepsVersion ? await findInstallation(workflowId, member.id) : undefined;
  const version = wanted ?? kept?.version ?? published.version;
  const plan = await findVersion(workflowId, version);
  if (!plan)
    throw invalid([
      {
        path: 'version',
        message: phrase(
          `does not exist; the newest is ${published.version}`,
          `gibt es nicht; die neueste ist ${published.version}`,
        ),
      },
    ]);
  return { workflowId, workflow: key, version, plan: plan._id };
}

/** Needs only MongoDB. The duty `schedules` tells Temporal of a schedule. */
export async function install(
  services: ApiServices,
  member: Member,
  key: string,
  request: InstallationRequest,
): Promise<Installation> {
  const { signingSecret, ...details } = request;
  const installation = await audited(
    member,
    {
      action: 'installation.saved',
      subject: key,
      details: { ...details, ...(signingSecret && { signingSecret: 'replaced' }) },
      resultDetails: ({ version }: InstallationRecord) => ({ version }),
    },
    () => saveInstallation(services, member, key, request),
  );
  // So that what happens right after this answer starts a run.
  await pollOnce(services, installation._id);
  return viewOf(services, installation);
}

async function saveInstallation(
  { vault }: ApiServices,
  member: Member,
  key: string,
  { version, connections, paused, viewers, operators, signingSecret }: InstallationRequest,
): Promise<InstallationRecord> {
  // Whoever pauses, or names a viewer, has not agreed to run what was published since.
  const keepsVersion =
    (paused ?? viewers ?? operators ?? signingSecret ?? Object.keys(connections ?? {})[0]) !== undefined;
  const chosen = await versionToInstall(member, key, version, keepsVersion);
  const plan = await loadPlan(chosen.plan);
  const definition = plan.workflow;
  if (signingSecret && !needsSigningSecret(definition.trigger)) {
    const message = phrase(
      `would check nothing, since version ${chosen.version} has no webhook with a "signature" or "handshake: meta". Name a "version" that has one`,
      `würde nichts prüfen, denn Version ${chosen.version} hat keinen Webhook mit „signature“ oder „handshake: meta“. Wählen Sie eine Version, die einen hat`,
    );
    throw invalid([{ path: 'signingSecret', message }]);
  }
  if (connections) await checkNamedConnections(ownerOf(member), plan, connections);
  const viewerIds = viewers && (await idsOfMembers(member.workspace, 'viewers', viewers));
  const operatorIds = operators && (await idsOfMembers(member.workspace, 'operators', operators));
  const id = installationIdOf(chosen.workflowId, member.id);
  const kind = addressKindOf(definition.trigger);
  const installs = !keepsVersion || version !== undefined;
  const saved = await changeInstallation(id, async (before) => ({
    _id: id,
    ...(await inheritanceOf(before, chosen.workflowId, id)),
    // Whoever installs a version or names their connections agrees that it uses them.
    awaitsHandover: installs || connections ? await accepting(before) : (before?.awaitsHandover ?? null),
    ...ownerOf(member),
    ...chosen,
    paused: paused ?? before?.paused ?? false,
    viewers: viewerIds ?? before?.viewers ?? [],
    operators: operatorIds ?? before?.operators ?? [],
    addresses: { ...(kind && { [kind]: newAddress(vault, id) }), ...before?.addresses },
    sealedSigningSecret: signingSecret
      ? sealSigningSecret(vault, id, signingSecret)
      : before?.sealedSigningSecret,
    firedUntil: before && (await goesOn(before, definition)) ? before.firedUntil : new Date(),
    connections: await completeConnections(ownerOf(member), plan, connections ?? before?.connections),
    listening: await listeningOf(before, definition.trigger),
    checkAt: scheduleOf(definition) || definition.trigger.type === 'integration' ? new Date() : null,
  }));
  await changeAliasesOf(saved, { paused, viewers: viewerIds, ...(installs && chosen) });
  return saved;
}

/** What an installation keeps of a handover. A leaver who has joined again must not share their successor's keys. */
async function inheritanceOf(before: InstallationRecord | undefined, workflowId: string, id: string) {
  if (before) return {};
  const dedupeAs = (await isDedupeIdTaken(workflowId, id)) ? newId('ins') : null;
  return { dedupeAs, formerOwner: null, suspended: false };
}

async function accepting(before: InstallationRecord | undefined): Promise<null> {
  if (before?.awaitsHandover) await noteAccepted(before.awaitsHandover, [before.workflow]);
  return null;
}

/** The old address stops working at once. */
export async function rotateAddress(
  services: ApiServices,
  member: Member,
  key: string,
): Promise<Installation> {
  const id = installationIdOf((await usableWorkflow(member, key))._id, member.id);
  const rotate = () =>
    changeInstallation(id, async (before) => {
      if (!before) throw notFound(phrase(`installation of "${key}"`, `Die Installation von „${key}“`));
      const kind = addressKindOf((await definitionOf(before)).trigger);
      if (!kind)
        throw new Refusal(
          'conflict',
          phrase(
            `"${key}" has no address: it is neither a webhook nor a public form.`,
            `„${key}“ hat keine Adresse: Der Auslöser ist weder ein Webhook noch ein öffentliches Formular.`,
          ),
        );
      await removeAliasesOf(before);
      return { ...before, addresses: { ...before.addresses, [kind]: newAddress(services.vault, id) } };
    });
  return viewOf(
    services,
    await audited(member, { action: 'installation.address_rotated', subject: key }, rotate),
  );
}

export async function ownInstallation(member: Member, key: string): Promise<InstallationRecord> {
  const installation = await findInstallation((await usableWorkflow(member, key))._id, member.id);
  if (!installation) throw notFound(phrase(`installation of "${key}"`, `Die Installation von „${key}“`));
  return installation;
}

export async function getInstallation(
  services: ApiServices,
  member: Member,
  key: string,
): Promise<Installation> {
  return viewOf(services, await ownInstallation(member, key));
}

export async function getInstallations(
  services: ApiServices,
  member: Member,
  query: PageQuery,
): Promise<Page<Installation>> {
  const { items, next } = await listInstallations(member.id, query);
  return { items: await Promise.all(items.map((item) => viewOf(services, item))), next };
}

/** Works without access too, or the installation would come back to life when its workflow is shared again. */
export async function uninstall(member: Member, key: string): Promise<void> {
  const workflow = await findWorkflow(member.workspace, key);
  const isInstalled = workflow && (await findInstallation(workflow._id, member.id));
  const { _id } = isInstalled ? workflow : await usableWorkflow(member, key);
  await audited(member, { action: 'installation.removed', subject: key }, () =>
    removeInstallation(_id, member.id),
  );
}
