import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { repeatLabel } from '../../schemas/runs/waits.ts';
import { findReplies } from '../../store/chat/replies.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWaitByKey } from '../../store/runs/waits.ts';
import { findWrite, findWritesUnder, type WriteRecord } from '../../store/runs/writes.ts';
import { visitKeyOf, type ActiveStep } from '../runs/active-step.ts';
import type { Proposal } from './approvals.ts';
import { mayHaveBeenMade } from './stranded.ts';

/** How many replies without an answer are looked through. */
const repliesLookedAt = 20;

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

export async function hasWritten(write: WriteRecord): Promise<boolean> {
  return write.end?.state === 'done' || mayHaveBeenMade(write);
}

/** After a reply that failed or was stopped, "go on" can make the model do again what that reply did. */
async function repliesBrokenOffBefore({ chat }: RunRecord): Promise<RunRecord[]> {
  if (chat?.index === undefined) return [];
  const [previous] = await findReplies(chat.conversation, 1, chat.index);
  if (!previous || previous.status === 'completed') return [];
  const replies = await findReplies(chat.conversation, repliesLookedAt, chat.index);
  const answered = replies.findIndex(({ status }) => status === 'completed');
  return answered === -1 ? replies : replies.slice(0, answered);
}

async function wasWrittenBefore(step: ActiveStep, { key, tool, input }: Proposal): Promise<boolean> {
  const visits = [step.key, ...(await repliesBrokenOffBefore(step.run)).map(visitKeyOf)];
  for (const write of (await Promise.all(visits.map(findWritesUnder))).flat()) {
    if (write._id === key || write.tool !== tool.name || !(await hasWritten(write))) continue;
    if (isSameInput(await loadValue(write.input), input)) return true;
  }
  return false;
}

/** Whether a model proposes a write that it has made already. If so, a person has to allow it. */
export async function isRepeatedWrite(step: ActiveStep, proposal: Proposal): Promise<boolean> {
  const { key, tool, input } = proposal;
  if (tool.readOnly) return false;
  if (step.standIn) return step.standIn.inputsWrittenWith(tool.name).some((each) => isSameInput(each, input));
  // A call that is taken up again keeps what was settled the first time: it was asked about, or it was not.
  const wait = await findWaitByKey(`${key}/approval`);
  const request = wait && (await loadValue(wait.request));
  if (request) return request.type === 'approval' && Object.hasOwn(request.show, repeatLabel);
  return (await wasWrittenBefore(step, proposal)) && !(await findWrite(key));
}
