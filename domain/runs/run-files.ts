import { subtle } from 'node:crypto';
import type { ActiveStep } from '../../engine/active-step.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { fileBytes, newFileId, removeFile, saveFile } from '../../store/files.ts';
import { findFilesOf, isFileInUse } from '../../store/runs/runs.ts';
import { addFileUpwards } from '../../store/runs/tree.ts';
import { ToolFault } from '../../tools/faults.ts';
import { declaredEncoding, mediaTypeOf } from '../../tools/files/reading/media-type.ts';
import type { FileContent } from '../../tools/service.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { readStoredFile } from '../file-readings.ts';
import { flawOf } from '../files.ts';

/** Gives a service's file an id and a usable name, before it is stored. */
export function referTo({ name: given, type: declaredType, bytes }: FileContent): FileRef {
  const cleaned = given
    .normalize('NFC')
    .replace(/\p{Cc}/gu, ' ')
    .trim();
  // The end of a name holds its extension.
  const name = Buffer.from(cleaned.slice(-255)).toString() || 'unnamed';
  const flaw = flawOf({ name, declaredType, bytes });
  if (flaw) throw new ToolFault('refused', flaw);
  const type = mediaTypeOf({ name, declaredType });
  return { id: newFileId(), name, type, size: bytes.length, ...declaredEncoding(declaredType) };
}

/** The same for the same content in one run, so that a step that is done again leaves no second file. */
async function idOf({ run }: ActiveStep, file: FileRef, bytes: Buffer): Promise<string> {
  const digest = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
  // An id begins with a time in seconds, by which files are listed.
  const seconds = Math.floor(run.createdAt.getTime() / 1000).toString(16);
  return seconds.padStart(8, '0') + fingerprint([run._id, { ...file, id: digest }]).slice(0, 16);
}

export function fileAccessOf(step: ActiveStep): Pick<ToolContext, 'openFile' | 'readFile' | 'saveFile'> {
  async function find(value: unknown): Promise<FileRef | undefined> {
    // The step's copy of the run lacks a file that this call, or another worker, has just saved.
    const files = await findFilesOf(step.run._id);
    return files.find(({ id }) => id === (isJsonObject(value) ? value.id : value));
  }
  return {
    async openFile(value) {
      const file = await find(value);
      return file && { ...file, bytes: await fileBytes(file.id) };
    },
    async readFile(value, encoding) {
      const file = await find(value);
      return file && { name: file.name, reading: await readStoredFile(file, encoding) };
    },
    async saveFile(content) {
      const described = referTo(content);
      const file = { ...described, id: await idOf(step, described, content.bytes) };
      // The run names the file before it exists, so that a crash leaves none that nothing would delete.
      if (!(await addFileUpwards(step.run, file, limits.filesPerRun))) {
        if (!(await step.isStillWanted()))
          throw new ToolFault(
            'busy',
            phrase('the run has left the step', 'Der Lauf hat den Schritt verlassen'),
          );
        throw new ToolFault(
          'refused',
          phrase(
            `a run holds at most ${limits.filesPerRun} files`,
            `Ein Lauf fasst höchstens ${limits.filesPerRun.toLocaleString('de')} Dateien`,
          ),
        );
      }
      await saveFile(step.run, { ...file, bytes: content.bytes }, { by: 'run', id: file.id });
      if (!(await isFileInUse(file.id))) await removeFile(file.id);
      return file;
    },
  };
}
