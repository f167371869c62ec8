import { fingerprint } from '../../engine/fingerprint.ts';
import type { NewRun } from '../../engine/new-run.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { loadValue } from '../../store/runs/values.ts';
import { compute } from '../computation/compute.ts';
import { pinnedCallees } from '../definitions/callees.ts';
import { Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { acceptRun } from './accept.ts';
import { ownRun } from './control.ts';
import { factsOfStartedRun, factsOfTriggeredRun } from './facts.ts';
import { readInput } from './input.ts';
import { installedPlan } from './start.ts';

/** Starts a new run with the input of one that has ended, on the version that its owner has installed. Only the owner may. */
export async function rerun(
  services: ApiServices,
  member: Member,
  id: string,
  key: string | undefined,
): Promise<{ id: string; isNew: boolean }> {
  const run = await ownRun(member, id);
  if (!hasEnded(run.status) || run.parent || run.undoes || run.version === null) {
    const message = phrase(
      'Only a run that has ended can be started anew, and no child, undo, test run or reply.',
      'Nur ein beendeter Lauf lässt sich neu starten. Ausgenommen sind Unterläufe, Rücknahmen, Testläufe und Antworten im Chat.',
    );
    throw new Refusal('conflict', message);
  }
  const source = await installedPlan(member, run.workflow);
  const [first, plan] = await Promise.all([
    loadPlan(run.moves?.[0]?.from.plan ?? run.plan),
    loadPlan(source.plan),
  ]);
  // What a stranger has sent must not pass for what the owner has entered in a form.
  if (first.workflow.trigger.type !== plan.workflow.trigger.type)
    throw new Refusal(
      'conflict',
      phrase(
        `Version ${source.version} has another kind of trigger than this run had.`,
        `Version ${source.version} hat eine andere Art von Auslöser als dieser Lauf.`,
      ),
    );

  const input = await loadValue(run.input);
  const text = stringifyJson(input);
  // The files of a webhook or an event are named inside a value, and in no field of their own.
  const files = run.files.filter((file) => text.includes(file.id));
  const findFile = (wanted: string) => Promise.resolve(files.find((file) => file.id === wanted));
  const entered = asDelivered(plan, input) ?? (await readInput(plan, input, findFile));
  const isFromMcp = Object.values(run.fields).some(
    (field) => 'origins' in field && field.origins.includes('mcp'),
  );
  if (isFromMcp) await takeAsFromMcp(member, plan, entered.fields);
  const wasTriggered = run.facts !== undefined && run.facts.startedBy === undefined;
  const created = await acceptRun(services, {
    ...ownerOf(member),
    ...source,
    ...entered,
    files,
    facts: (wasTriggered ? factsOfTriggeredRun : factsOfStartedRun)(services, member),
    idempotencyKey: key && fingerprint([member.id, id, 'rerun', key]),
  });
  return { id: created.run._id, isNew: created.isNew };
}

/** What an MCP client has given stays outside content, so the installed version must be fit for that too. */
async function takeAsFromMcp({ workspace }: Member, plan: Plan, fields: Fields): Promise<void> {
  const [exposure] = await compute(
    workspace,
    'checkOriginsOfGiven',
    { plan, callees: await pinnedCallees(plan) },
    Object.keys(fields).map((name) => [
      name,
      phrase(`an MCP client's "${name}"`, `„${name}“ von einem MCP-Client`),
    ]),
  );
  if (exposure)
    throw new Refusal(
      'conflict',
      phrase(
        `In the installed version, ${en(exposure.message)}.`,
        `In der installierten Version gilt: ${de(exposure.message)}.`,
      ),
    );
  for (const field of Object.values(fields))
    if ('origins' in field && field.origins.length) field.origins = ['mcp'];
}

/** A webhook's body can be any text, which a form would try to read as JSON. */
function asDelivered({ workflow }: Plan, input: JsonObject): Pick<NewRun, 'input' | 'fields'> | undefined {
  const { body, query } = input;
  if (workflow.trigger.type !== 'webhook' || body === undefined || query === undefined) return undefined;
  return {
    input,
    fields: { body: { value: body, origins: ['trigger'] }, query: { value: query, origins: ['trigger'] } },
  };
}
