import { createHash } from 'node:crypto';
import type { WaitRecord } from '../../engine/records.ts';
import { visibleIdOf, type Waiting } from '../../engine/run-state.ts';
import { settle } from '../../engine/waits/waits.ts';
import { toMicro } from '../../schemas/credit/euros.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Outcome, QuestionRequest, WaitRequest } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { raiseBudget } from '../../store/runs/costs.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { audited } from '../workspaces/audit.ts';

/** A person ends a wait. What allows a write or more spending goes into the audit log. */
export async function settleAs(
  member: Member,
  run: RunRecord,
  waiting: Waiting,
  outcome: Outcome,
  known?: WaitRecord,
): Promise<boolean> {
  const wait = known ?? (await findWait(waiting.id));
  if (!wait) return false;
  const request = await loadValue(wait.request);
  const end = async () => {
    if (request.type === 'interruption' && request.budget)
      await raiseBudget(request.budget.run, toMicro(request.budget.afterResumeEur));
    const { unverified } = member;
    return settle(
      storedRuns,
      run,
      waiting,
      outcome.status === 'expired' ? outcome : { ...outcome, unverified },
    );
  };
  const event = eventOf(request, outcome);
  if (!event) return end();
  const { workflow, version, number, owner } = run;
  const details = { workflow, version, number, owner, step: wait.step, ...event.details };
  return audited(member, { action: event.action, subject: visibleIdOf(run), details }, end);
}

function eventOf(request: WaitRequest, outcome: Outcome) {
  if (request.type === 'question') return eventOfAnswer(request, outcome);
  if (request.type === 'interruption') {
    const { budget, written, write = written } = request;
    if (budget) return { action: 'budget.raised', details: { budgetEur: budget.afterResumeEur } } as const;
    return (
      write && ({ action: 'write.settled', details: { tool: write.tool, outcome: outcome.status } } as const)
    );
  }
  const { tool, input } = request;
  if (outcome.status !== 'approved') return { action: 'approval.rejected', details: { tool } } as const;
  const { edits, comment } = outcome;
  const details = { tool, input: bounded({ ...input, ...edits }), edited: Object.keys(edits), comment };
  return { action: 'approval.approved', details } as const;
}

/** Admins read the log and may not see the run. So it has what was chosen, as in a sign-off, and nothing that was typed. */
function eventOfAnswer({ fields: form }: QuestionRequest, outcome: Outcome) {
  if (!form || outcome.status !== 'answered') return undefined;
  const given = Object.entries(outcome.fields ?? {});
  const chosen = given.filter(([name]) => ['choice', 'boolean'].includes(form[name]?.type ?? ''));
  const details = { filled: given.map(([name]) => name), chosen: Object.fromEntries(chosen) };
  return { action: 'question.answered', details } as const;
}

/** A value that is too long for the log is stood for by its start and its hash. */
function bounded(input: JsonObject): JsonObject {
  const within = (value: JsonObject[string], most: number) => {
    const text = stringifyJson(value);
    if (text.length <= most) return value;
    return {
      begins: text.slice(0, 1000),
      characters: text.length,
      sha256: createHash('sha256').update(text).digest('hex'),
    };
  };
  const values = Object.entries(input).map(
    ([name, value]) => [name, within(value, limits.auditedValueCharacters)] as const,
  );
  return within(Object.fromEntries(values), limits.auditedCharacters) as JsonObject;
}
