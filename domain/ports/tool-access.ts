import type { ActiveStep } from '../../engine/active-step.ts';
import type { ToolCall } from '../../engine/interlock/tool-call.ts';
import type { Sender } from '../../engine/records.ts';
import { ownerHasLeft } from '../../engine/results.ts';
import { addressOfIntegration, type IntegrationAuth } from '../../schemas/definitions/integration.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { de, en, phrase, verbatim } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { findInstallationOf } from '../../store/definitions/installations.ts';
import { findIntegration, type SavedIntegration } from '../../store/definitions/integrations.ts';
import { findMcpDefinitions } from '../../store/mcp/servers.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findRoot } from '../../store/runs/tree.ts';
import { mayAct } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { Account } from '../../tools/service.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { openDatabaseUrl } from '../catalog/databases.ts';
import { openAuth } from '../catalog/integrations.ts';
import { withToken } from '../catalog/tokens.ts';
import { withAccount } from '../connections/accounts.ts';
import { chooseConnection, operatorsAccountFor } from '../connections/choice.ts';
import { hostingOf } from '../connections/connections.ts';
import { NeedsConnection, noAccount } from '../connections/credentials.ts';
import { findProvider } from '../connections/providers.ts';
import { NotAllowed } from '../errors.ts';
import { awaitedAcceptance, confinementOfEvents } from '../handovers/acceptance.ts';
import { atMcpServer } from '../mcp/permission.ts';
import { requireResidency } from '../models/residency.ts';
import { tablesFor } from '../records/tool-tables.ts';
import { fileAccessOf } from '../runs/run-files.ts';
import { sendEventOfRun } from '../runs/sent-events.ts';
import type { WorkerServices } from '../services.ts';
import { settingsOf } from '../workspaces/settings.ts';
import { Grounds } from './grounds.ts';
import { isElsewhere, requireAsPinned, senderOf, sentElsewhere } from './integration-access.ts';
import { toolRendererOf } from './tool-templates.ts';

interface Terms {
  idempotencyKey?: string;
  /** The call is about a write in doubt, which only the account that it was sent to can settle. */
  sentAs?: Sender;
  /** The call is a write in doubt that is sent again. */
  isRepeat?: boolean;
  /** Collects what the permission rests on, for a caller that checks it again. */
  grounds?: Grounds;
}

/**
 * Does the work with what the call may reach, or throws `NotAllowed` if it may no longer be made.
 * Credentials are fetched here, after any wait. The work is done once more if a token had gone stale.
 */
export async function withAccess<T>(
  services: WorkerServices,
  step: ActiveStep,
  { tool, origins }: ToolCall,
  work: (context: ToolContext, sender?: Sender) => Promise<T>,
  { idempotencyKey = '', sentAs, isRepeat, grounds = new Grounds() }: Terms = {},
): Promise<T> {
  const { run } = step;
  const { endpoint } = tool;
  const [workspace, integration] = await Promise.all([
    grounds.read(
      () => loadWorkspace(run.workspace),
      (found) => settingsOf(found).euOnly,
    ),
    'integration' in endpoint
      ? grounds.read(
          () => findIntegration(run.workspace, endpoint.integration),
          (saved) => saved,
        )
      : null,
  ]);
  if (!mayAct(workspace, run.owner)) throw new NotAllowed(ownerHasLeft);
  const context: ToolContext = {
    http: services.outbound.clientOf(workspace),
    auth: { type: 'none' },
    account: noAccount,
    baseUrl: '',
    timeoutMs: tool.timeoutSeconds * 1000,
    timezone: step.plan.workflow.timezone,
    locale: step.plan.workflow.locale,
    records: tablesFor(run, idempotencyKey, origins, step.plan.workflow),
    async sendEvent(event) {
      const installations = await confinementOfEvents(run);
      const provenance = { idempotencyKey, origins, ...(installations && { installations }) };
      return sendEventOfRun(services, run, event, provenance);
    },
    ...fileAccessOf(step),
    render: toolRendererOf(step),
    isStillWanted: () => step.isStillWanted(),
    idempotencyKey,
    sentAt: new Date(),
    isRepeat: false,
    isApproved: false,
    remember: (_name, make) => make(),
  };
  switch (tool.endpoint.type) {
    case 'builtin':
      return work(context);
    case 'http':
    case 'sql': {
      const saved = requireAsPinned(tool, tool.endpoint, integration);
      await requireResidency(run.workspace, verbatim(tool.name), saved.definition.hosting, {
        settings: settingsOf(workspace),
      });
      if (isRepeat && isElsewhere(saved, tool.endpoint, sentAs)) throw sentElsewhere();
      const [baseUrl, sender] = [addressOfIntegration(saved.definition), senderOf(saved)];
      const { auth = context.auth, database } = credentials(services, run.workspace, saved);
      if (auth.type !== 'oauth2') return work({ ...context, baseUrl, auth, database }, sender);
      const { key } = saved.definition;
      const holder = { vault: services.vault, http: context.http, workspace: run.workspace, key, auth };
      return withToken(holder, (token) =>
        work({ ...context, baseUrl, auth: { type: 'bearer', token }, renewsToken: true }, sender),
      );
    }
    case 'service':
      return atService(
        services,
        step,
        { tool, key: tool.endpoint.service, sentAs, grounds },
        (reach, sender) => work({ ...context, ...reach }, sender),
      );
    case 'mcp': {
      const pinned = tool.endpoint;
      await grounds.read(
        () => findMcpDefinitions(run.workspace),
        (servers) => servers.find(({ definition }) => definition.key === pinned.server),
      );
      return atMcpServer(services, { run, tool, pinned }, (server) =>
        atService(services, step, { tool, key: pinned.server, sentAs, grounds }, (reach, sender) =>
          work({ ...context, ...server, ...reach }, sender),
        ),
      );
    }
  }
}

/** Children and test runs use the connections of the owner's installation too. */
async function atService<T>(
  services: WorkerServices,
  step: ActiveStep,
  { tool, key, sentAs, grounds }: { tool: ToolContract; key: string; sentAs?: Sender; grounds: Grounds },
  work: (reach: { account: Account; baseUrl: string }, sender?: Sender) => Promise<T>,
): Promise<T> {
  const run: RunRecord = step.run;
  const provider = await findProvider(services, run.workspace, key);
  if (!provider)
    throw new ToolFault(
      'refused',
      phrase(`this Stellwerk has no service "${key}"`, `Dieses Stellwerk hat keinen Dienst „${key}“`),
    );
  const { baseUrl, hosting } = provider;
  if (hosting !== 'connection') await requireResidency(run.workspace, verbatim(tool.name), hosting);
  if (!provider.connect) return work({ account: noAccount, baseUrl });
  const lent = run.chat && (await operatorsAccountFor(services, run, key));
  if (lent) return work({ account: lent, baseUrl });
  try {
    const root = (await findRoot(run)) ?? run;
    const unaccepted = await awaitedAcceptance(run, root);
    if (unaccepted) throw new NotAllowed(unaccepted);
    const connection = await grounds.read(
      async () => {
        const installation = await findInstallationOf(run.owner, root.workflow);
        return chooseConnection(run, key, step.plan.chat?.connections ?? installation?.connections);
      },
      // A refreshed token is the same permission.
      (chosen) =>
        !(chosen instanceof NeedsConnection) && [
          chosen._id,
          chosen.identity,
          chosen.hosting,
          !!chosen.problem?.isRevoked,
        ],
    );
    if (connection instanceof NeedsConnection) throw connection;
    if (hosting === 'connection') {
      const remedy = phrase(
        `If the account "${connection.key}" is in the EU, connect it again with --hosting eu, then resume.`,
        `Liegt das Konto „${connection.key}“ in der EU, verbinden Sie es unter „Werkzeuge“ mit dieser Angabe neu, und setzen Sie den Lauf fort.`,
      );
      await requireResidency(run.workspace, verbatim(tool.name), hostingOf(provider, connection), { remedy });
    }
    const { identity } = connection;
    if (sentAs && sentAs.identity !== identity)
      throw new ToolFault(
        'refused',
        phrase(
          `"${connection.key}" is not the account that it was sent to`,
          `„${connection.key}“ ist nicht das Konto, an das es gesendet wurde`,
        ),
      );
    const sender = { identity, workflows: [...new Set([run.workflow, root.workflow])] };
    return await withAccount(services, provider, connection, (account) => work({ account, baseUrl }, sender));
  } catch (error) {
    if (!(error instanceof NeedsConnection)) throw error;
    throw new NotAllowed({
      reason: 'reconnect',
      service: key,
      message: phrase(
        `${en(error.phrase)}, then resume.`,
        `${withoutPeriod(de(error.phrase))}. Setzen Sie den Lauf danach fort.`,
      ),
    });
  }
}

function credentials(
  { vault }: WorkerServices,
  workspace: string,
  saved: SavedIntegration,
): Pick<ToolContext, 'database'> & { auth?: IntegrationAuth } {
  if ('database' in saved.definition) {
    const url = openDatabaseUrl(vault, workspace, saved);
    if (url) return { database: { url, certificate: saved.definition.database.certificate } };
  } else {
    const auth = openAuth(vault, workspace, saved);
    if (auth) return { auth };
  }
  const message = phrase(
    `The credentials of "${saved.definition.key}" were saved under another STELLWERK_SECRET. Apply the integration again, then resume.`,
    `Die Zugangsdaten von „${saved.definition.key}“ wurden unter einem anderen STELLWERK_SECRET gespeichert. Speichern Sie die Integration erneut, und setzen Sie den Lauf fort.`,
  );
  throw new NotAllowed({ reason: 'reconnect', message });
}
