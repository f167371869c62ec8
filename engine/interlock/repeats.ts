import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { repeatLabel } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { visitKeyOf } from '../run-state.ts';
import type { Proposal } from '../waits/approvals.ts';
import { mayHaveTakenEffect } from './doubts.ts';

function plain(value: Json): Json {
  if (typeof value === 'string') return value.trim().replace(/\s+/g, ' ').toLowerCase();
  if (Array.isArray(value)) return value.map(plain);
  if (!isJsonObject(value)) return value;
  const given = Object.entries(value).filter(([, part]) => part !== null && part !== '');
  return Object.fromEntries(given.map(([name, part]) => [name, plain(part)]));
}

/** A model that repeats itself may vary the letter case and the spacing, or spell out an empty value. */
export function isSameInput(a: JsonObject, b: JsonObject): boolean {
  return canonicalJson(plain(a)) === canonicalJson(plain(b));
}

async function wasWrittenBefore(step: ActiveStep, { key, tool, input }: Proposal): Promise<boolean> {
  // After a reply that failed or was stopped, "go on" can make the model do again what that reply did.
  const replies = step.plan.chat ? await step.ports.chats.findBrokenOffBefore(step.run) : [];
  const visits = [step.key, ...replies.map(visitKeyOf)];
  const writes = await Promise.all(visits.map((visit) => step.store.writes.findUnder(visit)));
  for (const write of writes.flat()) {
    if (write._id === key || write.tool !== tool.name || !mayHaveTakenEffect(write)) continue;
    if (isSameInput(await step.loadValue(write.input), input)) return true;
  }
  return false;
}

/** Whether a model proposes a write that it has made already. If so, a person has to allow it. */
export async function isRepeatedWrite(step: ActiveStep, proposal: Proposal): Promise<boolean> {
  const { key, tool } = proposal;
  if (tool.readOnly) return false;
  // A call that is taken up again keeps what was settled the first time: it was asked about, or it was not.
  const wait = await step.store.waits.findByKey(`${key}/approval`);
  const request = wait && (await step.loadValue(wait.request));
  if (request) return request.type === 'approval' && Object.hasOwn(request.show, repeatLabel);
  return (await wasWrittenBefore(step, proposal)) && !(await step.store.writes.find(key));
}
