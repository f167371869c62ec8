import { randomUUID } from 'node:crypto';
import { route } from '../../client/api.ts';
import { checkIdempotencyKey } from '../../client/idempotency.ts';
import { startRun } from '../../client/runs.ts';
import { Draft, Installation, WorkflowSummary } from '../../schemas/definitions/publishing.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { Workflow } from '../../schemas/definitions/workflow.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import { readAssignment, readInputOption } from '../arguments.ts';
import { isWithin } from '../../schemas/problems.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, hasStatus, ignoring, type ExitCode } from '../failure.ts';
import { describeProblem, didYouMean } from '../problems.ts';
import { styled } from '../terminal/text.ts';
import { standingLines, titleOf } from './describe.ts';
import { exitCodeOf, follow } from './follow.ts';
import { isRequired } from './field-labels.ts';
import { askField, readGiven, type Form } from './form.ts';

interface Options {
  input?: string;
  draft?: boolean;
  idempotencyKey?: string;
  wait: boolean;
}

interface Start {
  key: string;
  draft: boolean;
  idempotencyKey: string;
}

export async function run(
  context: Context,
  key: string,
  words: string[],
  options: Options,
): Promise<ExitCode> {
  const { api, output } = context;
  const { draft = false, idempotencyKey = randomUUID() } = options;
  checkIdempotencyKey(idempotencyKey, '--idempotency-key');
  const assignments = words.map(readAssignment);
  const base = await readInputOption(options.input);
  const form = await fetchForm(context, key, draft);
  const input = await readGiven(api, form, base, assignments);
  const started = await fillAndStart(context, { key, draft, idempotencyKey }, form, input);

  output.print(titleOf(started));
  if (!options.wait) {
    output.printAll(standingLines(context, started));
    output.document(started);
    return hasEnded(started.status) ? exitCodeOf(started) : exitCodes.success;
  }
  const latest = await follow(context, started);
  output.document(latest);
  return exitCodeOf(latest);
}

async function fetchForm({ api, command }: Context, key: string, isDraft: boolean): Promise<Form> {
  const path = route`/workflows/${key}`;
  if (!isDraft) {
    const installation = await api.get(`${path}/installation`, Installation).catch(ignoring(404));
    if (installation) return installation.fields;
  }
  const draft = await api.get(path, Draft).catch(ignoring(404));
  if (!draft) {
    const keys = (await api.list('/workflows', WorkflowSummary)).items.map((workflow) => workflow.key);
    const remedy = didYouMean(key, keys, `Add it with: ${command('apply FILE')}`);
    throw new Failure(`There is no workflow "${key}". ${remedy}`, { status: 404 });
  }
  if (!isDraft) {
    throw new Failure(
      draft.version === null
        ? `"${key}" is not published yet. Publish it with: ${command('apply FILE')}`
        : `You have not installed "${key}". Install it with: ${command(`installation ${key} --use ${draft.version}`)}`,
    );
  }
  if (draft.problems.length) throw new Failure('The draft has problems.', { problems: draft.problems });
  const trigger = Workflow.safeParse(draft.definition).data?.trigger;
  return trigger ? fieldsOfTrigger(trigger) : {};
}

async function fillAndStart(context: Context, start: Start, form: Form, given: JsonObject): Promise<Run> {
  const { output, prompter } = context;
  const input = { ...given };
  const missing = Object.entries(form).filter(([name]) => own(given, name) === undefined);
  // A command line that gives all that is required is not held up by optional fields.
  const isComplete = Object.keys(given).length > 0 && !missing.some(([, field]) => isRequired(field));
  try {
    for (let open = isComplete ? [] : missing; ;) {
      if (prompter && open.length) {
        for (const [name, field] of open) input[name] = await askField(context, prompter, name, field);
        prompter.release();
        output.print('');
      }
      try {
        return await send(context, start, input);
      } catch (error) {
        if (!hasStatus(error, 422)) throw error;
        const problems = (error.details.problems ?? []).map(({ path, message }) => ({
          path: path.replace(/^input\./, ''),
          message,
        }));
        open = Object.entries(form).filter(([name]) => problems.some(({ path }) => isWithin(path, name)));
        if (open.length === 0) throw error;
        if (!prompter)
          throw new Failure('No run was started. Give these fields as name=value:', {
            status: 422,
            problems,
          });
        output.printAll(problems.map((problem) => styled('red', describeProblem(problem))));
      }
    }
  } finally {
    prompter?.release();
  }
}

function send({ api }: Context, { key, ...options }: Start, input: JsonObject): Promise<Run> {
  return startRun(api, key, input, options).catch((error: unknown) => {
    // Input that is refused now was refused before, and the form can ask for it again under the same key.
    if (!(error instanceof Failure) || !error.details.idempotencyKey || error.details.status === 422)
      throw error;
    const remedy = `The run may have started, so repeat the command with --idempotency-key ${options.idempotencyKey}`;
    throw new Failure(`${error.message} ${remedy}`, error.details);
  });
}
