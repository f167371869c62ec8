import type { WaitRecord } from '../../engine/records.ts';
import { isOpenWait } from '../../engine/status.ts';
import { openSeatingOf, parsePublicId, seatingOf, type OpenWait } from '../../engine/waits/addressees.ts';
import {
  barOf,
  hasHadASay,
  isAddressedTo,
  needsAdmin,
  placeOf,
  type Seating,
  type Situation,
} from '../../engine/waits/seats.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findWait } from '../../store/runs/waits.ts';
import { notFound, Refusal } from '../errors.ts';
import { isAdmin } from '../workspaces/access.ts';
import { rosterOf } from '../workspaces/colleagues.ts';
import { ifVisibleTo } from '../workspaces/run-access.ts';

// What a member may do with an approval, a question or an interruption. They see that wait, and no more of its run.

/** A wait, open or not, as it stands at this moment. */
export interface SeatedWait {
  run: RunRecord;
  wait: WaitRecord;
  seating: Seating;
  situation: Situation;
  /** The version that was asked for. An edit may have made a later one. */
  version: number;
}

async function situationOf(run: RunRecord, roster?: Situation['roster']): Promise<Situation> {
  return {
    roster: roster ?? (await rosterOf(run.workspace)),
    now: new Date(),
    owner: run.owner,
    isChat: !!run.chat,
  };
}

export const latestVersionOf = ({ edits = [] }: Seating): number => edits.length + 1;

/** The latest version of a wait, with its seats and the workspace's members as they are at present. */
export async function seated(
  run: RunRecord,
  wait: WaitRecord,
  roster?: Situation['roster'],
): Promise<SeatedWait> {
  const seating = seatingOf(run, wait);
  return { run, wait, seating, situation: await situationOf(run, roster), version: latestVersionOf(seating) };
}

/** The record behind an id as people know it. */
export function findWaitByPublicId(publicId: string): Promise<WaitRecord | null> {
  return findWait(parsePublicId(publicId).id);
}

/** Undefined unless this very version can still be decided. */
export function ifOpen(found: SeatedWait): (SeatedWait & OpenWait) | undefined {
  const { run, wait, seating, situation, version } = found;
  const { waiting } = run;
  const isOpen = isOpenWait(waiting, wait._id, situation.now) && version === latestVersionOf(seating);
  return isOpen ? { ...found, waiting } : undefined;
}

type Seats = Pick<SeatedWait, 'seating' | 'situation'> & { wait: Pick<WaitRecord, 'type'> };

/** An interruption is resumed by its run's owner alone, who has to see the whole run for that. */
export function mayDecide({ id }: Pick<Member, 'id'>, { wait, seating, situation }: Seats): boolean {
  const place = placeOf(seating, id, situation);
  return place !== undefined && (wait.type !== 'interruption' || place.holder === id);
}

export function mayReadValues({ id }: Member, { wait, seating, situation }: Seats): boolean {
  if (wait.type === 'interruption') return seating.seats.some(({ holders }) => holders.includes(id));
  return hasHadASay(seating, id) || (isAddressedTo(seating, id, situation) && !barOf(seating, id, situation));
}

/** Whether the member is to find further deciders, as an admin. That does not let them see its values. */
export function mayStaff(member: Member, { wait, seating, situation }: Seats): boolean {
  const isOfWorkspace = situation.roster.has(member.id);
  return isOfWorkspace && isAdmin(member) && wait.type !== 'interruption' && needsAdmin(seating, situation);
}

/** The seats of the wait at which a run has stopped, without reading its record. */
export async function seatsAt(run: RunRecord, roster?: Situation['roster']): Promise<Seats | undefined> {
  const { waiting } = run;
  return waiting
    ? { wait: waiting, seating: openSeatingOf(run, waiting), situation: await situationOf(run, roster) }
    : undefined;
}

interface Wanted {
  type?: WaitRecord['type'];
  /** An admin who is to find further deciders may have it too. */
  orToStaff?: boolean;
}

/** A wait that is or was the member's to decide. */
export async function waitFor(
  member: Member,
  id: string,
  { type, orToStaff }: Wanted = {},
): Promise<SeatedWait> {
  const name = type ? waitNames[type] : phrase('request', 'Anfrage');
  const missing = () => notFound(phrase(`${en(name)} "${id}"`, `Die ${de(name)} „${id}“`));
  const record = await findWaitByPublicId(id);
  const run =
    record?.workspace === member.workspace && (type ?? record.type) === record.type
      ? await findRun(record.run)
      : null;
  // A run hands its seats to the record before it goes on to another wait, so the record is read again after the run.
  const wait = run?.waiting?.id === record?._id ? record : await findWaitByPublicId(id);
  if (!run || !wait) throw missing();
  const found = { ...(await seated(run, wait)), version: parsePublicId(id).version };
  if (found.version > latestVersionOf(found.seating)) throw missing();
  const isToStaff = ifOpen(found) !== undefined && mayStaff(member, found);
  if (mayReadValues(member, found) || (orToStaff && isToStaff)) return found;
  const isAddressed =
    wait.type !== 'interruption' && isAddressedTo(found.seating, member.id, found.situation);
  throw isAddressed || isToStaff || (await ifVisibleTo(member, run)) ? notYours(member, found) : missing();
}

/**
 * As `waitFor`, but to show it. A deputy reads what waits, and what was decided while they could have decided it. What the
 * absent member has decided before, or what has lapsed, is not theirs to read.
 */
export async function waitToShow(member: Member, id: string, wanted?: Wanted): Promise<SeatedWait> {
  const found = await waitFor(member, id, wanted);
  const { run, wait, seating } = found;
  const isHolder = seating.seats.some(({ holders }) => holders.includes(member.id));
  if (run.waiting?.id === wait._id || isHolder || hasHadASay(seating, member.id)) return found;
  throw notFound(phrase(`request "${id}"`, `Die Anfrage „${id}“`));
}

/** The German words are all feminine, so one sentence fits each. */
export const waitNames: Record<WaitRecord['type'], Phrase> = {
  approval: phrase('approval', 'Freigabe'),
  question: phrase('question', 'Frage'),
  interruption: phrase('interruption', 'Unterbrechung'),
};

/** Says why a member who knows of the wait cannot decide it. */
export function notYours({ id }: Member, { wait: { type }, seating, situation }: Seats): Refusal {
  switch (barOf(seating, id, situation)) {
    case 'excluded':
      return new Refusal(
        'forbidden',
        phrase(
          `The workflow excludes you from deciding this ${en(waitNames[type])}.`,
          `Der Workflow schließt Sie von der Entscheidung über diese ${de(waitNames[type])} aus.`,
        ),
      ).coded('excluded');
    case 'service_account':
      return new Refusal(
        'forbidden',
        phrase(
          `This ${en(waitNames[type])} needs a person. A service account cannot decide it.`,
          `Diese ${de(waitNames[type])} braucht eine Person. Ein Dienstkonto kann sie nicht entscheiden.`,
        ),
      ).coded('not_yours_to_decide');
    case 'counted':
      return new Refusal(
        'conflict',
        phrase(
          'Your approval has been counted. It waits for someone else.',
          'Ihre Freigabe wurde gezählt. Jetzt muss eine andere Person entscheiden.',
        ),
      ).coded('already_approved');
    default:
      return new Refusal(
        'forbidden',
        phrase(
          `This ${en(waitNames[type])} waits for someone else.`,
          `Diese ${de(waitNames[type])} wartet auf eine andere Person.`,
        ),
      ).coded('not_yours_to_decide');
  }
}
