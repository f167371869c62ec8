import { CallRefused } from '../../engine/failures.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { describeFault, type ToolCall } from '../../engine/interlock/tool-call.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { FileToWrite } from '../../schemas/written-files.ts';
import { ToolFault } from '../../tools/faults.ts';
import { makeFile } from '../../tools/files/writing/tool.ts';
import { parseInput } from '../../tools/service-calls.ts';

/** The id of a stored file begins with a time, so none begins like this. */
const unstoredIdPrefix = '00000000';

export const isRehearsedFile = ({ id }: FileRef): boolean => id.startsWith(unstoredIdPrefix);

/** Does a call of `files.write` that the record lacks. It fails as it would in a run, and its file is not kept. */
export async function rehearseFile({ tool, input }: ToolCall, { workflow }: Plan): Promise<FileRef> {
  try {
    const { name, type, bytes } = await makeFile(parseInput(FileToWrite, input), workflow);
    return { id: unstoredIdPrefix + fingerprint(input).slice(0, 16), name, type, size: bytes.length };
  } catch (error) {
    throw error instanceof ToolFault ? new CallRefused(describeFault(tool, error.phrase)) : error;
  }
}
