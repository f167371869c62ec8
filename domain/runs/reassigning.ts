import { visibleIdOf } from '../../engine/run-state.ts';
import { reassigned, staffed, type Misfit } from '../../engine/waits/reassigning.ts';
import { storeTurnout } from '../../engine/waits/voting.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ReassignRequest } from '../../schemas/runs/requests.ts';
import type { Settled } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { invalid, Refusal } from '../errors.ts';
import { handleOf } from '../workspaces/access.ts';
import { requireOpen } from './decisions.ts';
import { mayDecide, mayStaff, notYours, waitFor } from './wait-access.ts';
import { auditedAs } from './wait-audit.ts';

const misfits: Record<Exclude<Misfit, 'no_seat'>, Phrase> = {
  gone: phrase(
    'is no member of this workspace, or is disabled',
    'ist kein Mitglied dieses Arbeitsbereichs oder ist gesperrt',
  ),
  excluded: phrase('is excluded from deciding this', 'ist von dieser Entscheidung ausgeschlossen'),
  service_account: phrase(
    'is a service account, and this needs a person',
    'ist ein Dienstkonto, hier muss aber eine Person entscheiden',
  ),
  counted: phrase('has been counted for this already', 'wurde hierfür schon gezählt'),
  is_self: phrase('is yourself', 'sind Sie selbst'),
  has_seat: phrase(
    'can decide this already. Name someone else',
    'kann das schon entscheiden. Nennen Sie jemand anderen',
  ),
  leaves_too_few: phrase(
    'can decide this already, and has only one vote. Too few people would be left',
    'kann das schon entscheiden und hat nur eine Stimme. Es blieben zu wenige Personen übrig',
  ),
  another_could: phrase(
    'cannot be yourself while another person could decide',
    'können nicht Sie selbst sein, solange eine andere Person entscheiden könnte',
  ),
};

/** An addressee gives their seat to another member. An admin adds a decider to a wait that has too few. */
export async function reassign(member: Member, id: string, request: ReassignRequest): Promise<Settled> {
  for (;;) {
    const open = await requireOpen(await waitFor(member, id, { orToStaff: true }));
    const { run, wait, seating, situation } = open;
    if (wait.type === 'interruption')
      throw new Refusal(
        'conflict',
        phrase(
          "An interruption cannot be reassigned. Only the run's owner can resume it.",
          'Eine Unterbrechung lässt sich nicht neu zuweisen. Nur die Person, der dieser Lauf gehört, kann ihn fortsetzen.',
        ),
      );
    const asAdmin = mayStaff(member, open);
    if (!asAdmin && !mayDecide(member, open)) throw notYours(member, open);
    const to = await findMember(member.workspace, request.to);
    const after = (asAdmin ? staffed : reassigned)(seating, member.id, to?.id ?? '', situation);
    if (after === 'no_seat')
      throw new Refusal(
        'forbidden',
        phrase(
          'A deputy decides for the absent member, and cannot pass that on.',
          'Eine Vertretung entscheidet für das abwesende Mitglied und kann das nicht neu zuweisen.',
        ),
      );
    if (typeof after === 'string' || !to)
      throw invalid([{ path: 'to', message: misfits[typeof after === 'string' ? after : 'gone'] }]);
    const details = { to: handleOf(to), ...(asAdmin && { asAdmin }) };
    const event = { action: `${wait.type}.reassigned`, details } as const;
    if (await auditedAs(member, open, [event], () => storeTurnout(storedRuns, open, { seating: after })))
      return { id, run: visibleIdOf(run), status: 'reassigned' };
  }
}
