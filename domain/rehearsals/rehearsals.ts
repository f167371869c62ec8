import { setTimeout as sleep } from 'node:timers/promises';
import { checkLater, checkSoon } from '../../engine/check-times.ts';
import { toEuros, toMicro } from '../../schemas/credit/euros.ts';
import { parseJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type {
  CasesRequest,
  Rehearsal,
  RehearsalRequest,
  RehearsedRun,
} from '../../schemas/rehearsals/rehearsal.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { sumChargesOf } from '../../store/credit/charges.ts';
import { insertRehearsedPlan, loadPlan } from '../../store/definitions/plans.ts';
import { newId } from '../../store/ids.ts';
import { findItems, insertItems, type ItemRecord } from '../../store/rehearsals/items.ts';
import {
  countOpenRehearsals,
  findRehearsal,
  insertRehearsal,
  rehearsalPrefix,
  setRehearsalCheck,
  type RehearsalRecord,
} from '../../store/rehearsals/rehearsals.ts';
import { findRunsToRehearse } from '../../store/rehearsals/sources.ts';
import { compute } from '../computation/compute.ts';
import { compileDraft, editableWorkflow, requireRevision } from '../definitions/workflows.ts';
import { invalid, notFound, TooMany } from '../errors.ts';
import { inBackground } from '../runs/in-background.ts';
import { withLongPoll, type LongPoll } from '../runs/watch.ts';
import type { ApiServices } from '../services.ts';
import { maySeeRehearsal, ownerOf } from '../workspaces/access.ts';
import { eraseRehearsal } from './deletion.ts';

const lookMs = 200;
const retryAfterSeconds = 10;

type NewItem = Pick<ItemRecord, 'plan' | 'renamed' | 'run' | 'number' | 'case'>;

/** The rehearsal is stored first, so that whatever `makeItems` stores under its id is swept with it. */
export async function beginRehearsal(
  { background, log }: ApiServices,
  member: Member,
  { budgetEur, accept = false, live, model }: Pick<CasesRequest, 'budgetEur'> & Partial<CasesRequest>,
  makeItems: (rehearsal: string) => Promise<NewItem[]>,
): Promise<string> {
  const id = newId(rehearsalPrefix);
  const holder = ownerOf(member);
  const budgetMicroEur = toMicro(budgetEur);
  await insertRehearsal({
    _id: id,
    ...holder,
    budgetMicroEur,
    accept,
    live,
    model,
    asked: 0,
    checkAt: checkLater(new Date()),
    createdAt: new Date(),
  });
  try {
    if ((await countOpenRehearsals(member.id)) > limits.rehearsalsPerMember) {
      const message = phrase(
        `You have ${limits.rehearsalsPerMember} rehearsals under way, which is the limit. Wait for one, or delete it.`,
        `Bei Ihnen laufen schon ${limits.rehearsalsPerMember} Proben, mehr sind nicht möglich. Warten Sie, bis eine endet, oder löschen Sie eine.`,
      );
      throw new TooMany(message, retryAfterSeconds);
    }
    const items = await makeItems(id);
    await insertItems(items.map((item) => ({ _id: newId('rhi'), ...holder, rehearsal: id, ...item })));
    await setRehearsalCheck(id, items.length ? checkSoon(new Date()) : null);
    if (items.length) inBackground(log, id, background.rehearse(id));
  } catch (error) {
    await eraseRehearsal(id);
    throw error;
  }
  return id;
}

export async function rehearseDraft(
  services: ApiServices,
  member: Member,
  key: string,
  request: RehearsalRequest,
): Promise<string> {
  const workflow = await editableWorkflow(member, key);
  requireRevision(workflow, request.revision);
  const { plan: compiled, problems } = await compileDraft(services, workflow);
  if (!compiled) throw invalid(problems);
  return beginRehearsal(services, member, request, async (id) => {
    const runs = await findRunsToRehearse(ownerOf(member), key, request.last);
    const drafts = new Map<string, Pick<NewItem, 'plan' | 'renamed'>>();
    const draftFor = async (former: string) => {
      const { workflow: before } = await loadPlan(former);
      const { plan, renamed } = await compute(member.workspace, 'withFormerNames', compiled, before);
      return {
        plan: await insertRehearsedPlan(ownerOf(member), id, plan),
        ...(renamed.length > 0 && { renamed }),
      };
    };
    const items: NewItem[] = [];
    for (const { _id: run, number, plan } of runs) {
      const draft = drafts.get(plan) ?? (await draftFor(plan));
      drafts.set(plan, draft);
      items.push({ ...draft, run, number });
    }
    return items;
  });
}

async function ownRehearsal(member: Member, id: string): Promise<RehearsalRecord> {
  const rehearsal = await findRehearsal(id);
  if (!rehearsal || !maySeeRehearsal(member, rehearsal))
    throw notFound(phrase(`rehearsal "${id}"`, `Die Probe „${id}“`));
  return rehearsal;
}

/** The rehearsal once it has ended, or as it is when the long poll is over. */
export function awaitRehearsal(member: Member, id: string, longPoll: LongPoll): Promise<Rehearsal> {
  return withLongPoll(longPoll, async (over) => {
    let rehearsal;
    while ((rehearsal = await ownRehearsal(member, id)).checkAt && !over.aborted) await sleep(lookMs);
    const [items, cost] = await Promise.all([findItems(id), sumChargesOf(id)]);
    return {
      id,
      status: rehearsal.checkAt ? 'running' : 'completed',
      total: items.length,
      budgetEur: toEuros(rehearsal.budgetMicroEur),
      costEur: toEuros(cost),
      items: items.flatMap(({ result }) => (result ? (parseJson(result) as unknown as RehearsedRun) : [])),
    };
  });
}

/** Also stops one that is under way. */
export async function deleteRehearsal(
  { executions, log }: ApiServices,
  member: Member,
  id: string,
): Promise<void> {
  const { checkAt } = await ownRehearsal(member, id);
  await eraseRehearsal(id);
  if (checkAt) inBackground(log, id, executions.cancel(id));
}
