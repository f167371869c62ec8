import { namesUsedBy } from '../../compiler/templates/references.ts';
import { approvalOfUndo, type Undoable } from '../../compiler/undo.ts';
import type { ActionStep } from '../../schemas/definitions/steps.ts';
import type { RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { plainSeating, type Seating } from '../waits/seats.ts';
import type { TakenBack } from './state.ts';

// Who has to approve an undo. Unless it has rules of its own, it needs at least the approval that its write needed.
// Working the write's rules out again is not enough for that, since an approver may have edited the write's values.

/** The `approval` of the action that takes a write back. */
export function policyOfUndo(
  undoable: Undoable,
  { inheritedApproval }: TakenBack,
  locale: string,
): ActionStep['approval'] {
  const approval = approvalOfUndo(undoable);
  if (approval === false) return false;
  const policy = typeof approval === 'object' ? approval : {};
  const { when, title, count = null, approvers = null, exclude = null, editable } = policy;
  // An edit could turn the undo against another write, about which other people would have been asked.
  const dependsOnWrite = namesUsedBy([count, approvers, exclude]).length > 0;
  if (undoable.undo.approval !== undefined)
    return { ...policy, editable: editable ?? (dependsOnWrite ? [] : undefined) };
  return {
    ...policy,
    when: inheritedApproval === undefined ? when : undefined,
    // Under the title of its write, an approver would take the undo for that write.
    title: title === undefined ? undefined : asUndo(title, locale),
    // The undo may carry the write's fixed values under any name.
    editable: dependsOnWrite || (undoable.hasFixedValues && !editable) ? [] : editable,
  };
}

/**
 * Asks the members who were asked about the write, and as many of them. Any other approval keeps its seats.
 * @param workedOut What the rules give at present.
 */
export async function inheritSeating(
  { waits }: RunStore,
  { current: { takesBack } }: RunState,
  workedOut: Seating | undefined,
): Promise<Seating | undefined> {
  if (!workedOut || takesBack?.inheritedApproval === undefined) return workedOut;
  const ofWrite = (await waits.find(takesBack.inheritedApproval))?.seating;
  if (!ofWrite) return workedOut;
  const { count, excluded, escalation } = ofWrite;
  // Those to whom the write was escalated get a seat only when the undo has waited as long.
  const wasEscalatedTo = (member: string) =>
    !!escalation?.hasHappened &&
    escalation.to.includes(member) &&
    !workedOut.seats.some(({ named }) => named === member);
  const asked = ofWrite.seats.flatMap(({ named }) =>
    named === undefined || wasEscalatedTo(named) ? [] : named,
  );
  return {
    ...workedOut,
    seats: plainSeating(asked).seats,
    count,
    excluded: [...new Set([...excluded, ...workedOut.excluded])],
    ...(workedOut.escalation && escalation && { escalation: { ...workedOut.escalation, to: escalation.to } }),
  };
}

/** The names and titles of a workflow are in its own language, which its `locale` tells best. */
export function asUndo(name: string, locale: string): string {
  return `${/^de\b/i.test(locale) ? 'Rücknahme' : 'Undo'}: ${name}`;
}
