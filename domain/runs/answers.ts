import { readFields } from '../../engine/form.ts';
import { rootOf } from '../../engine/run-state.ts';
import type { FileRef, FormField } from '../../schemas/definitions/fields.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { AnswerRequest } from '../../schemas/runs/requests.ts';
import { formOfQuestion, type Answered, type QuestionRequest } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findFilesOf, type RunRecord } from '../../store/runs/runs.ts';
import { addFiles } from '../../store/runs/tree.ts';
import { loadValue } from '../../store/runs/values.ts';
import { invalid, parseOrRefuse, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import { handleOf } from '../workspaces/access.ts';
import { checkDecisionSize } from './approval-edits.ts';
import { decideQuestion, type Decided } from './decisions.ts';

/** Answers the question of an `ask` step or of an agent. What does not fit is refused, and the question stays open. */
export async function answerQuestion(member: Member, id: string, request: AnswerRequest): Promise<Decided> {
  let uploads: { run: RunRecord; files: FileRef[] } | undefined;
  const decided = await decideQuestion(member, id, async (run, wait): Promise<Answered> => {
    const question = (await loadValue(wait.request)) as QuestionRequest;
    const given = givenIn(request, formOfQuestion(question));
    checkDecisionSize(given, 'fields');
    const read = await readFields(
      formOfQuestion(question),
      given,
      (file) => findOwnFile(member, file),
      'fields',
    );
    if ('problems' in read) throw invalid(read.problems);
    const answered: Answered = {
      status: 'answered',
      by: handleOf(member),
      ...(member.id !== run.owner && { external: true }),
    };
    if (!question.fields) {
      // The model gets the words as they were written, within the same limit in both forms of the request.
      const { answer } = parseOrRefuse(AnswerRequest, given);
      return { ...answered, answer: String(answer) };
    }
    await requireRoomFor(read.files, run);
    uploads = { run, files: read.files };
    return { ...answered, fields: read.values };
  });
  // Only the answer that counts gives its files to the run. From here on, their uploader cannot delete them.
  // After a crash at this point, the step adds them (engine/steps/ask.ts).
  if (uploads) await addFiles(uploads.run, uploads.files);
  return decided;
}

/** `answer` is short for the one field of a form that has no others. */
function givenIn({ answer, fields }: AnswerRequest, form: Record<string, FormField>): JsonObject {
  const names = Object.keys(form);
  const only = names.length === 1 ? names[0] : undefined;
  if (fields && answer !== undefined)
    throw invalid([
      {
        path: 'answer',
        message: phrase('cannot be given together with "fields"', 'ist nicht zusammen mit „fields“ möglich'),
      },
    ]);
  if (fields) return fields;
  if (only !== undefined && answer !== undefined) return { [only]: answer };
  if (only === 'answer') throw invalid([{ path: 'answer', message: phrase('is required', 'fehlt') }]);
  throw invalid([
    {
      path: 'fields',
      message: phrase(
        `is required. The fields are ${names.join(', ')}`,
        `fehlt. Die Felder sind: ${names.join(', ')}`,
      ),
    },
  ]);
}

/** The root holds the files of all runs below it, so it is the first to reach the limit. */
async function requireRoomFor(files: FileRef[], run: RunRecord): Promise<void> {
  if (files.length === 0) return;
  const held = await findFilesOf(rootOf(run));
  if (new Set([...held, ...files].map(({ id }) => id)).size <= limits.filesPerRun) return;
  const message = phrase(
    `The run cannot take these files: it has ${held.length}, and the limit is ${limits.filesPerRun}.`,
    `Der Lauf kann diese Dateien nicht aufnehmen: Er hat schon ${held.length.toLocaleString('de')}, erlaubt sind höchstens ${limits.filesPerRun.toLocaleString('de')}.`,
  );
  throw new Refusal('conflict', message);
}
