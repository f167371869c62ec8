import { seedOf, valuesOf } from '../../engine/code/run-code.ts';
import type { TriedCode, TryCodeRequest } from '../../schemas/definitions/code.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';
import { requireBuilder } from '../workspaces/access.ts';
import { visibleRun } from '../runs/views.ts';
import { pastFieldsOf } from './past-fields.ts';

async function givenBy(member: Member, id: string, step: TryCodeRequest['step']) {
  const run = await visibleRun(member, id);
  const { fields, overwritten, visit } = await pastFieldsOf(run, step.reads, { step: step.id });
  return {
    values: valuesOf(fields),
    overwritten,
    files: run.files,
    now: visit?.startedAt ?? run.createdAt,
    seed: seedOf(run._id, step.id, visit?.visit ?? 1),
  };
}

/** Runs the code of one step, and stores nothing. */
export async function tryCode(member: Member, request: TryCodeRequest): Promise<TriedCode> {
  requireBuilder(member);
  const { step, timezone, locale } = request;
  const { overwritten, ...given } =
    request.run === undefined
      ? { values: {}, overwritten: [], files: [], now: new Date(), seed: newId('try') }
      : await givenBy(member, request.run, step);
  const all = Object.entries({ ...given.values, ...request.values });
  const values = Object.fromEntries(all.filter(([name]) => step.reads.includes(name)));
  const job = { ...given, values, reads: step.reads, fills: step.fills, timezone, locale };
  const isStillRead = (name: string) => !Object.hasOwn(request.values, name);
  const nothing = { values, overwritten: overwritten.filter(isStillRead), fields: {}, error: null, logs: [] };
  try {
    return { ...nothing, ...(await compute(member.workspace, 'runCode', step.code, job)) };
  } catch (error) {
    if (error instanceof TooMuchWork) return { ...nothing, error: { message: error.phrase } };
    throw error;
  }
}
