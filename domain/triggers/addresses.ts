import { randomBytes } from 'node:crypto';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Trigger, TriggerOf } from '../../schemas/definitions/triggers.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findInstallationAt,
  type Address,
  type AddressKind,
  type InstallationRecord,
} from '../../store/definitions/installations.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import type { Vault } from '../vault.ts';
import { ownerOrSuccessorOf } from './start.ts';

export const addressPaths = { webhook: '/hooks', public_form: '/forms' } as const;

/** An installation as strangers reach it. */
export interface Entrance<Kind extends AddressKind> {
  installation: InstallationRecord;
  owner: Member;
  plan: Plan;
  trigger: TriggerOf<Kind>;
}

const placeOf = (installation: string) => `address/${installation}`;

export function addressKindOf({ type }: Trigger): AddressKind | undefined {
  return type === 'webhook' || type === 'public_form' ? type : undefined;
}

export function newAddress(vault: Vault, installation: string): Address {
  const token = randomBytes(20).toString('hex');
  return { hash: fingerprint(token), sealed: vault.seal(token, placeOf(installation)) };
}

/** The same addresses, sealed for another installation. */
export function resealAddresses(vault: Vault, { _id, addresses }: InstallationRecord, other: string) {
  const resealed = Object.entries(addresses).map(([kind, { hash, sealed }]) => {
    const token = vault.open(sealed, placeOf(_id));
    return [kind, { hash, sealed: token ? vault.seal(token, placeOf(other)) : sealed }] as const;
  });
  return Object.fromEntries(resealed);
}

/** Undefined if it was made under another STELLWERK_SECRET. It still works then, until it is rotated. */
export function urlOf(
  { vault, publicUrl }: ApiServices,
  { _id, addresses }: InstallationRecord,
  kind: AddressKind,
): string | undefined {
  const address = addresses[kind];
  const token = address && vault.open(address.sealed, placeOf(_id));
  return token && `${publicUrl}${addressPaths[kind]}/${token}`;
}

/** A wrong address, a removed installation and an owner who lost access all look the same from outside. */
export async function findEntrance<Kind extends AddressKind>(
  kind: Kind,
  token: string,
): Promise<Entrance<Kind>> {
  const installation = await findInstallationAt(kind, fingerprint(token));
  const owner = installation && (await ownerOrSuccessorOf(installation));
  const plan = owner && (await loadPlan(installation.plan));
  if (!installation || !owner || plan?.workflow.trigger.type !== kind)
    throw new Refusal(
      'not_found',
      phrase(
        'Nothing is installed at this address. Ask its owner for the current one.',
        'Unter dieser Adresse ist nichts installiert. Fragen Sie die zuständige Person nach der aktuellen.',
      ),
    );
  return { installation, owner, plan, trigger: plan.workflow.trigger as TriggerOf<Kind> };
}

export function refuseIfPaused({ installation }: { installation: InstallationRecord }): void {
  if (installation.paused)
    throw new Refusal(
      'conflict',
      phrase(
        'This workflow is paused, so no run was started. Its owner can unpause it.',
        'Dieser Workflow ist pausiert, daher wurde kein Lauf gestartet. Wer ihn installiert hat, kann ihn fortsetzen.',
      ),
    );
}
