import { contractsOf } from '../../compiler/integration.ts';
import { calledKeys } from '../../compiler/outline/children.ts';
import type { Callee, Plan } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { caseFormat, type Case } from '../../schemas/rehearsals/recording.ts';
import type { CasesRequest } from '../../schemas/rehearsals/rehearsal.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { insertRehearsedPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { catalogOf } from '../catalog/catalog.ts';
import { compute } from '../computation/compute.ts';
import { findCallees } from '../definitions/callees.ts';
import { compileDefinition } from '../definitions/compile.ts';
import { invalid, Refusal } from '../errors.ts';
import { ModelChoice } from '../models/choice.ts';
import { ownRun } from '../runs/control.ts';
import type { ApiServices } from '../services.ts';
import { mayReadVersions, ownerOf, requireBuilder } from '../workspaces/access.ts';
import { storedArchive } from './archive.ts';
import { describeGap } from './messages.ts';
import { unlessEmpty } from './model-work.ts';
import { Recorder } from './recording.ts';
import { beginRehearsal } from './rehearsals.ts';
import { Unrecorded } from './unrecorded.ts';

const cannotBeCase = (cause: Phrase) =>
  new Refusal(
    'conflict',
    phrase(
      `This run cannot be a case. ${en(cause)}`,
      `Aus diesem Lauf kann kein Testfall werden. ${de(cause)}`,
    ),
  );

export async function getCase(member: Member, id: string): Promise<Case> {
  const { chat, undoes } = await ownRun(member, id);
  if (chat) throw cannotBeCase(phrase('It belongs to a chat.', 'Er gehört zu einem Chat.'));
  if (undoes)
    throw cannotBeCase(
      phrase(
        `It is an undo. The case of ${undoes.run} shows what that takes back.`,
        `Er ist eine Rücknahme. Was sie zurücknimmt, zeigt der Testfall von ${undoes.run}.`,
      ),
    );
  const recorder = new Recorder(storedArchive);
  const recording = await recorder.record(id).catch((error: unknown) => {
    throw error instanceof Unrecorded ? cannotBeCase(error.phrase) : error;
  });
  if (recording.gap) throw cannotBeCase(describeGap(recording.gap));
  // Some servers take their key in the address.
  const tools = [...recorder.mcpTools.values()].map((tool) => ({
    ...tool,
    endpoint: { ...tool.endpoint, url: '' },
  }));
  const made: Case = { format: caseFormat, ...recording, tools: unlessEmpty(tools) };
  if (Buffer.byteLength(stringifyJson(made)) <= limits.caseBytes) return made;
  throw cannotBeCase(
    phrase(
      `Its record is larger than the limit of ${describeBytes(limits.caseBytes)}.`,
      `Seine Aufzeichnung ist größer als die erlaubten ${describeBytes(limits.caseBytes)}.`,
    ),
  );
}

const under = (place: string, problems: Problem[]) =>
  problems.map(({ path, message }) => ({ path: path ? `${place}.${path}` : place, message }));

async function catalogFor(member: Member, { integrations, cases }: CasesRequest): Promise<Catalog> {
  const saved = await catalogOf(member.workspace);
  let tools = [...cases.flatMap((each) => each.tools ?? []), ...saved.values()];
  for (const [index, definition] of integrations.entries()) {
    const compiled = await compute(member.workspace, 'compileIntegration', definition);
    if (!compiled.ok) throw invalid(under(`integrations[${index}]`, compiled.problems));
    const others = tools.filter(({ name }) => !name.startsWith(`${compiled.value.key}.`));
    tools = [...others, ...contractsOf(compiled.value)];
  }
  return Object.assign(new Map(tools.map((tool) => [tool.name, tool])), { events: saved.events });
}

/** A case is never searched anew, so its plan needs to know only which steps have sources. */
function knowledgeOf({ workflow }: Plan): Plan['knowledge'] {
  const sources = workflow.steps.flatMap((step) => {
    if (step.kind !== 'agent') return [];
    const { id, documents = [], skills = [], globalKnowledge = false } = step;
    const hasAny = documents.length > 0 || skills.length > 0 || globalKnowledge;
    return hasAny ? [[id, { documents, skills, globalKnowledge }] as const] : [];
  });
  return Object.fromEntries(sources);
}

/** A case can make up any decision and any answer, and so would show every step of what it calls. */
async function mayReadAllOf(member: Member, top: Callee): Promise<boolean> {
  // A map visits what is added while it is iterated.
  const reached = new Map([[top.pin.plan, top]]);
  for (const { pin, plan, callees } of reached.values()) {
    const workflow = await findWorkflow(member.workspace, plan.workflow.key);
    if (workflow?._id !== pin.workflowId || !mayReadVersions(member, workflow)) return false;
    for (const below of callees.values()) reached.set(below.pin.plan, below);
  }
  return true;
}

/** Compiles the given workflows against each other, and against the published ones that are not among them. */
async function compileAll(member: Member, rehearsal: string, request: CasesRequest) {
  const catalog = await catalogFor(member, request);
  const given = new Map<string, Callee>();
  for (const [index, definition] of request.workflows.entries()) {
    const keys = calledKeys(definition);
    const published = await findCallees(
      member,
      keys.filter((key) => !request.workflows.some((other) => other.key === key)),
    );
    for (const [key, callee] of published) {
      if (await mayReadAllOf(member, callee)) continue;
      const message = phrase(
        `calls "${key}", which you may not read in full. Add its definition, and those that it calls`,
        `ruft „${key}“ auf, was Sie nicht vollständig lesen dürfen. Ergänzen Sie die Definition und alle, die sie aufruft`,
      );
      throw invalid([{ path: `workflows[${index}]`, message }]);
    }
    const callees = new Map([...published, ...[...given].filter(([key]) => keys.includes(key))]);
    const compiled = await compileDefinition(member.workspace, definition, catalog, callees);
    if (!compiled.plan) throw invalid(under(`workflows[${index}]`, compiled.problems));
    const plan = { ...compiled.plan, knowledge: knowledgeOf(compiled.plan) };
    const id = await insertRehearsedPlan(ownerOf(member), rehearsal, plan);
    given.set(plan.workflow.key, {
      plan,
      callees,
      pin: { workflowId: rehearsal, version: 0, plan: id, isLent: true },
    });
  }
  return given;
}

/** Refuses at once what would otherwise leave every case incomplete. */
async function checkLive(services: ApiServices, member: Member, { live, model, accept }: CasesRequest) {
  if (live && accept)
    throw invalid([
      { path: 'accept', message: phrase('does not go with "live"', 'ist nicht zusammen mit „live“ möglich') },
    ]);
  if (model === undefined) return;
  if (!live) throw invalid([{ path: 'model', message: phrase('needs "live"', 'braucht „live“') }]);
  const chosen = (await ModelChoice.of(member.workspace, services.environmentProvider)).choose(model);
  if ('problem' in chosen) throw invalid([{ path: 'model', message: chosen.problem }]);
}

export async function rehearseCases(
  services: ApiServices,
  member: Member,
  request: CasesRequest,
): Promise<string> {
  requireBuilder(member);
  await checkLive(services, member, request);
  return beginRehearsal(services, member, request, async (id) => {
    const workflows = await compileAll(member, id, request);
    return request.cases.map((each, index) => {
      const plan = workflows.get(each.workflow)?.pin.plan;
      if (!plan)
        throw invalid([
          {
            path: `cases[${index}].workflow`,
            message: phrase('is not among the workflows', 'ist nicht unter den Workflows'),
          },
        ]);
      return { plan, run: each.run, number: each.number, case: stringifyJson(each) };
    });
  });
}
