import { ValueError } from '../../compiler/errors.ts';
import { extraNames, type Scope } from '../../compiler/scope.ts';
import { templatesIn } from '../../compiler/templates/references.ts';
import { hasFieldNamed } from '../../compiler/yielding-names.ts';
import { runInTemplates } from '../../engine/run-facts.ts';
import type { TriedTemplate, TryTemplateRequest } from '../../schemas/definitions/tried-template.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';
import { visibleRun } from '../runs/views.ts';
import { requireBuilder } from '../workspaces/access.ts';
import { storedArchive } from './archive.ts';
import { pastFieldsOf } from './past-fields.ts';
import { sentBy } from './recorded-calls.ts';
import { Recorder } from './recording.ts';
import { Unrecorded } from './unrecorded.ts';

/** What the step's last call has sent and got, as far as the run's record tells. */
async function callOf(run: string, step: string | undefined): Promise<JsonObject> {
  const recording = await new Recorder(storedArchive).record(run).catch((error: unknown) => {
    if (!(error instanceof Unrecorded)) throw error;
  });
  const call = recording?.steps.findLast((each) => each.step === step)?.calls?.at(-1);
  if (!call) return {};
  const { result, response } = call;
  return {
    input: sentBy(call) ?? call.input,
    ...(result !== undefined && { result }),
    ...(response && { response }),
  };
}

/** Renders one template with the values of a past run, and stores nothing. */
export async function tryTemplate(member: Member, request: TryTemplateRequest): Promise<TriedTemplate> {
  requireBuilder(member);
  const { template, each, timezone, locale } = request;
  const run = await visibleRun(member, request.run);
  const texts = templatesIn([template, each ?? null]).map(({ text }) => text);
  const namesByText = await compute(member.workspace, 'namesOfTemplates', texts);
  const names = namesByText.get(template) ?? [];
  const { plan, fields, overwritten, visit } = await pastFieldsOf(
    run,
    [...namesByText.values()].flat(),
    request,
  );
  // A run's calls are shown to its owner alone, as its case is.
  const needsCall =
    run.owner === member.id && [...extraNames, 'response'].some((name) => names.includes(name));
  const facts = runInTemplates(run);
  const given = { ...(facts && { run: facts }), ...(needsCall && (await callOf(run._id, request.step))) };
  const extra: JsonObject = Object.fromEntries(
    Object.entries(given).filter(([name]) => !hasFieldNamed(plan.workflow, name)),
  );
  const scope: Scope = { fields, extra, timezone, locale, now: visit?.startedAt ?? run.createdAt };
  const tried = async (): Promise<Pick<TriedTemplate, 'value' | 'error'>> => {
    if (each !== undefined && names.includes('item')) {
      const items = await compute(member.workspace, 'render', each, scope);
      if (Array.isArray(items) && items[0] !== undefined) extra.item = items[0];
    }
    return { value: await compute(member.workspace, 'render', template, scope) };
  };
  const outcome = await tried().catch((error: unknown) => {
    if (error instanceof ValueError || error instanceof TooMuchWork) return { error: error.phrase };
    throw error;
  });
  const unknown = names.filter((name) => !Object.hasOwn(fields, name) && !Object.hasOwn(extra, name));
  return { ...outcome, unknown, overwritten };
}
