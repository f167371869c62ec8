import { stringifyJson } from '../../schemas/json.ts';
import type { AuditAction } from '../../schemas/workspaces/audit-actions.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { confirmEntry, insertEntry, withdrawEntry } from '../../store/workspaces/audit.ts';
import { Refusal } from '../errors.ts';
import { ownerOf } from './access.ts';

interface AuditEvent<T> {
  action: AuditAction;
  /** The key or id of the thing. */
  subject: string;
  /** Admins read these, so never a secret. */
  details?: object;
  /** Further details, which only the result knows. */
  resultDetails?: (result: T) => object;
}

/** Stands in a workspace's audit log for what no member has done, such as an escalation. */
export function stellwerkIn(workspace: string): Member {
  return { id: 'stellwerk', workspace, name: 'Stellwerk', role: 'user' };
}

/**
 * Makes a change and logs it. The entry is stored first, so that no crash leaves a change without one.
 * A `Refusal` or the result `false` says that nothing changed, and withdraws it.
 */
export async function audited<T>(
  actor: Member,
  { action, subject, details = {}, resultDetails }: AuditEvent<NoInfer<T>>,
  change: () => Promise<T>,
): Promise<T> {
  const id = newId('aud');
  await insertEntry({
    _id: id,
    ...ownerOf(actor),
    at: new Date(),
    actor: actor.email ?? actor.name,
    unverified: actor.unverified,
    action,
    subject,
    details: stringifyJson(details),
    confirmed: false,
  });
  const result = await change().catch(async (error: unknown) => {
    if (error instanceof Refusal) await withdrawEntry(id);
    throw error;
  });
  const closing =
    result === false
      ? withdrawEntry(id)
      : confirmEntry(id, resultDetails && stringifyJson({ ...details, ...resultDetails(result) }));
  // The caller must hear that the change was made. Its entry then stays unconfirmed.
  await closing.catch(() => undefined);
  return result;
}
