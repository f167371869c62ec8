import { seatingOf } from '../../engine/waits/addressees.ts';
import { hasHadASay } from '../../engine/waits/seats.ts';
import { holdsFiles } from '../../schemas/definitions/fields.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { InboxItem } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readRunsShowingFile, readRunsWithFile } from '../../store/runs/inbox.ts';
import { findWaitsShowingFile } from '../../store/runs/waits.ts';
import { Refusal } from '../errors.ts';
import { getInbox } from './inbox.ts';
import { mayReadValues, seatsAt } from './wait-access.ts';

const asksForFile = (item: InboxItem) =>
  item.type === 'question' && Object.values(item.fields ?? {}).some(holdsFiles);

/** A key that only decides may upload what a question asks for, and cannot fill the workspace's storage at other times. */
export async function requireQuestionForFile(member: Member): Promise<void> {
  let cursor: string | undefined;
  do {
    const { items, next } = await getInbox(member, { limit: limits.pageSize, cursor });
    if (items.some(asksForFile)) return;
    cursor = next ?? undefined;
  } while (cursor !== undefined);
  throw new Refusal(
    'forbidden',
    phrase(
      "This key uploads a file only while a question in its member's inbox asks for one.",
      'Dieser Schlüssel lädt eine Datei nur hoch, solange eine Frage im Eingang seines Mitglieds eine verlangt.',
    ),
  );
}

/** Whether an open approval or question shows the file, and the member may read that. */
async function isFileInOpenWaitOf(member: Member, file: string): Promise<boolean> {
  for await (const run of readRunsShowingFile(file)) {
    const seats = run.workspace === member.workspace ? await seatsAt(run) : undefined;
    if (seats && mayReadValues(member, seats)) return true;
  }
  return false;
}

/** Whoever has decided on an invoice, or could have, can look at it again for as long as its run is kept. */
async function hasDecidedOnFile(member: Member, file: string): Promise<boolean> {
  for await (const run of readRunsWithFile(member.workspace, file)) {
    const waits = await findWaitsShowingFile(run._id, file);
    if (waits.some((wait) => hasHadASay(seatingOf(run, wait), member.id))) return true;
  }
  return false;
}

export async function isFileInInboxOf(member: Member, file: string): Promise<boolean> {
  return (await isFileInOpenWaitOf(member, file)) || hasDecidedOnFile(member, file);
}

/** A key that only decides may show the invoice that is to be approved, but no other file of its member. */
export async function requireFileInInbox(member: Member, file: string): Promise<void> {
  if (!(await isFileInOpenWaitOf(member, file)))
    throw new Refusal(
      'forbidden',
      phrase(
        "This key reads only the files that its member's open approvals and questions show.",
        'Dieser Schlüssel liest nur die Dateien, die offene Freigaben und Fragen seines Mitglieds zeigen.',
      ),
    );
}
