import { objectOf } from '../../compiler/outline/loose.ts';
import { findWrittenSecrets } from '../../compiler/triggers/secrets.ts';
import { toProblems } from '../../schemas/check.ts';
import type { Trigger } from '../../schemas/definitions/triggers.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { InstallationRecord } from '../../store/definitions/installations.ts';
import { locate } from '../definitions/sources.ts';
import { invalid } from '../errors.ts';
import type { Vault } from '../vault.ts';

const placeOf = (installation: string) => `signing-secret/${installation}`;

export function isSigned(trigger: Trigger): boolean {
  return trigger.type === 'webhook' && trigger.signature !== undefined;
}

export function sealSigningSecret(vault: Vault, installation: string, secret: string): string {
  return vault.seal(secret, placeOf(installation));
}

export function openSigningSecret(
  vault: Vault,
  { _id, sealedSigningSecret }: InstallationRecord,
): string | undefined {
  return sealedSigningSecret ? vault.open(sealedSigningSecret, placeOf(_id)) : undefined;
}

/** The one problem for which a draft is not saved: others could read and export it. */
export async function refuseWrittenSecrets(
  workspace: string,
  { trigger }: JsonObject,
  source: string,
): Promise<void> {
  const found = [...findWrittenSecrets(objectOf(trigger))];
  if (found.length) throw invalid(await locate(workspace, source, toProblems(found)));
}
