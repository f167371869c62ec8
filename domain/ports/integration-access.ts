import { fingerprint } from '../../engine/fingerprint.ts';
import type { Sender } from '../../engine/records.ts';
import {
  isSameAddress,
  isSameService,
  pinnedAddressOf,
  presentAddressOf,
} from '../../schemas/definitions/addresses.ts';
import type { HttpTool, SqlTool } from '../../schemas/definitions/integration.ts';
import type { HttpEndpoint, SqlEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import { own } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { findIntegration, type SavedIntegration } from '../../store/definitions/integrations.ts';
import { ToolFault } from '../../tools/faults.ts';
import { NotAllowed } from '../errors.ts';

// Whether an integration is still what a plan has pinned, and where a write to it has gone.

type Pinned = HttpEndpoint | SqlEndpoint;

const remedy = phrase(
  'Put it back as it was and resume, or publish the workflow again and move this run there.',
  'Machen Sie das rückgängig und setzen Sie den Lauf fort, oder veröffentlichen Sie den Workflow erneut und ziehen Sie den Lauf dorthin um.',
);

const parts = {
  address: phrase('address', 'Die Adresse'),
  statement: phrase('statement', 'Die SQL-Anweisung'),
  readOnly: phrase('read-only mark', 'Die Angabe „readOnly“'),
  idempotencyHeader: phrase('idempotency header', 'Der Idempotenz-Header'),
};

export function requireAsPinned(
  tool: ToolContract,
  pinned: Pinned,
  saved: SavedIntegration | null,
): SavedIntegration {
  const name = tool.name.slice(pinned.integration.length + 1);
  const now = saved && own<HttpTool | SqlTool>(saved.definition.tools, name);
  if (!saved || !now)
    throw new NotAllowed({
      reason: 'permission',
      message: phrase(
        `${tool.name} was removed. ${en(remedy)}`,
        `${tool.name} wurde entfernt. ${de(remedy)}`,
      ),
    });
  const stop = (what: Phrase, advice: Phrase) =>
    new NotAllowed({
      reason: 'permission',
      message: phrase(
        `The ${en(what)} of ${tool.name} has changed since this version was published. ${en(advice)}`,
        `${de(what)} von ${tool.name} hat sich geändert, seit diese Version veröffentlicht wurde. ${de(advice)}`,
      ),
    });
  const changed = changeOf(pinned, now) ?? (now.readOnly === tool.readOnly ? undefined : parts.readOnly);
  if (changed) throw stop(changed, remedy);
  if (!isSameService(pinnedAddressOf(pinned), presentAddressOf(saved.definition), saved.formerAddresses))
    throw stop(
      parts.address,
      phrase(
        `${en(remedy)} If it is the same service, an admin can confirm that, and this run goes on.`,
        `${de(remedy)} Ist es derselbe Dienst, kann ein Admin das bestätigen, und der Lauf geht weiter.`,
      ),
    );
  return saved;
}

function changeOf(pinned: Pinned, now: HttpTool | SqlTool): Phrase | undefined {
  if (pinned.type === 'sql') return 'sql' in now && now.sql === pinned.sql ? undefined : parts.statement;
  if ('sql' in now || now.path !== pinned.path || now.method !== pinned.method) return parts.address;
  const hasLostHeader = pinned.idempotencyHeader && now.idempotencyHeader !== pinned.idempotencyHeader;
  return hasLostHeader ? parts.idempotencyHeader : undefined;
}

/** The tool at its integration's present address, which `requireAsPinned` has found to be the same service. */
export function atAddress(tool: ToolContract, baseUrl: string): ToolContract {
  return tool.endpoint.type === 'http' ? { ...tool, endpoint: { ...tool.endpoint, baseUrl } } : tool;
}

/** A service may keep its idempotency keys apart for each OAuth client. */
export function senderOf({ definition }: SavedIntegration): Sender {
  const client = 'auth' in definition ? definition.auth.clientId : undefined;
  return { identity: fingerprint([presentAddressOf(definition), client ?? null]), workflows: [] };
}

/**
 * Another address may know nothing of a write in doubt, although it is the same service. So neither a repeat nor a
 * lookup goes there, and a person is asked.
 * @param sentAs Missing in a write from before format 3, which went to the pinned address.
 */
export function isElsewhere(saved: SavedIntegration, pinned: Pinned, sentAs: Sender | undefined): boolean {
  return sentAs
    ? sentAs.identity !== senderOf(saved).identity
    : !isSameAddress(pinnedAddressOf(pinned), presentAddressOf(saved.definition));
}

export async function wasSentElsewhere(
  workspace: string,
  pinned: Pinned,
  sentAs: Sender | undefined,
): Promise<boolean> {
  const saved = await findIntegration(workspace, pinned.integration);
  return saved !== null && isElsewhere(saved, pinned, sentAs);
}

export const sentElsewhere = (): ToolFault =>
  new ToolFault(
    'refused',
    phrase(
      'the integration had another address or OAuth client when it was sent',
      'Die Integration hatte beim Senden eine andere Adresse oder einen anderen OAuth-Client',
    ),
  );
