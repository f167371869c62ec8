import type { FileRef } from '../../../schemas/definitions/fields.ts';
import { mapPhrase, phraseOf } from '../../../schemas/phrase.ts';
import { withoutPeriod } from '../../../schemas/sentences.ts';
import type { InstallationRecord } from '../../../store/definitions/installations.ts';
import {
  addLooseFile,
  dropLooseFiles,
  findPoll,
  removePoll,
  type PollRecord,
} from '../../../store/definitions/polls.ts';
import { removeFile, saveFile } from '../../../store/files.ts';
import { isFileInUse } from '../../../store/runs/runs.ts';
import { ToolFault } from '../../../tools/faults.ts';
import type { SaveFile } from '../../../tools/service.ts';
import { referTo } from '../../runs/run-files.ts';
import { isOutOfRoom } from '../../storage.ts';

/** By then, the poll that stored a file is surely over. */
const abandonedAfterMs = 2 * 3600_000;

export class NoRoomForEvent extends ToolFault {}

/** An event's files are stored before its run. Each is noted first, so that a crash leaves none for good. */
export function eventFiles(installation: InstallationRecord): { files: FileRef[]; saveFile: SaveFile } {
  const files: FileRef[] = [];
  return {
    files,
    async saveFile(content) {
      const file = referTo(content);
      await addLooseFile(installation._id, file.id);
      files.push(file);
      try {
        return await saveFile(
          installation,
          { ...file, bytes: content.bytes },
          { by: 'stranger', id: file.id },
        );
      } catch (error) {
        // The event stays with its service, and the installation shows why the poll has stopped.
        throw isOutOfRoom(error)
          ? new NoRoomForEvent('busy', mapPhrase(phraseOf(error), withoutPeriod))
          : error;
      }
    },
  };
}

/** Deletes those that no run has taken. */
export async function settleFiles(poll: string, files: { id: string }[]): Promise<void> {
  const ids = files.map(({ id }) => id);
  for (const id of ids) if (!(await isFileInUse(id))) await removeFile(id);
  if (ids.length > 0) await dropLooseFiles(poll, ids);
}

export function settleAbandonedFiles({ _id, looseFiles }: PollRecord): Promise<void> {
  return settleFiles(
    _id,
    looseFiles.filter(({ at }) => at.getTime() < Date.now() - abandonedAfterMs),
  );
}

export async function erasePoll(id: string): Promise<void> {
  await settleFiles(id, (await findPoll(id))?.looseFiles ?? []);
  await removePoll(id);
}
