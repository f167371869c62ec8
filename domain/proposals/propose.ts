import { calledKeys } from '../../compiler/outline/children.ts';
import { ModelFault } from '../../llm/faults.ts';
import { toEuros } from '../../schemas/credit/euros.ts';
import type { Proposal, ProposalRequest } from '../../schemas/definitions/proposals.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { ModelMessage } from '../../schemas/runs/messages.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { catalogOf } from '../catalog/catalog.ts';
import { compute } from '../computation/compute.ts';
import { findCallees } from '../definitions/callees.ts';
import { compileDraft, editableWorkflow } from '../definitions/workflows.ts';
import { refuseWrittenSecrets } from '../definitions/written-secrets.ts';
import { Refusal } from '../errors.ts';
import { consultModel } from '../models/consult.ts';
import type { ApiServices } from '../services.ts';
import { readDefinition } from '../sources/reading.ts';
import { requireBuilder } from '../workspaces/access.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { examine, toolsUsedBy, type Attempt, type Base, type Bench } from './attempt.ts';
import { describeFormat } from './format.ts';
import { Hiding } from './hiding.ts';
import { Means } from './means.ts';

async function baseOf(member: Member, key: string, given: string | undefined): Promise<Base | undefined> {
  requireBuilder(member);
  const saved = (await findWorkflow(member.workspace, key)) ? await editableWorkflow(member, key) : undefined;
  const source = given?.trim() ? given : saved?.draft;
  if (source && source.length > limits.describedDraftCharacters) {
    const message = phrase(
      `A model can change a draft of at most ${limits.describedDraftCharacters} characters. Split it.`,
      `Ein Modell kann einen Entwurf mit höchstens ${limits.describedDraftCharacters.toLocaleString('de')} Zeichen ändern. Teilen Sie ihn auf.`,
    );
    throw new Refusal('too_large', message);
  }
  // This also checks the key.
  const definition = await readDefinition(member.workspace, key, source ?? '{}');
  if (source === undefined) return undefined;
  await refuseWrittenSecrets(member.workspace, definition, source);
  return { source, definition };
}

function refusalOf({ kind, phrase: cause }: ModelFault): Refusal {
  const needsAdmin = kind === 'no_model' || kind === 'no_credit';
  const remedy = needsAdmin
    ? phrase('An admin can change that.', 'Ein Admin kann das ändern.')
    : phrase(
        'Try again, or name another model.',
        'Versuchen Sie es erneut, oder wählen Sie ein anderes Modell.',
      );
  return new Refusal(
    needsAdmin ? 'conflict' : 'model_failed',
    phrase(
      `No draft was made: ${en(cause)}. ${en(remedy)}`,
      `Es wurde kein Entwurf erstellt: ${de(cause)}. ${de(remedy)}`,
    ),
  );
}

/** Asks until the compiler is content or the repairs are used up. Gives the attempt with the fewest problems. */
async function converse(
  bench: Bench,
  means: Means,
  opening: ModelMessage[],
  ask: (messages: ModelMessage[]) => Promise<string | undefined>,
) {
  let best: Attempt | undefined;
  const toolsTold: string[] = [];
  for (let repairs = 0, messages = opening; ; repairs++) {
    let answer;
    try {
      answer = await ask(messages);
    } catch (error) {
      if (!(error instanceof ModelFault)) throw error;
      // What has been paid for is not thrown away.
      if (best) return { best, repairs: repairs - 1, stopped: error.phrase };
      throw refusalOf(error);
    }
    const { attempt, complaints } = await examine(bench, answer);
    if (attempt && attempt.problems.length <= (best?.problems.length ?? Infinity)) best = attempt;
    const untold = means.describeUntold(attempt ? toolsUsedBy(attempt.definition) : []);
    if (repairs === limits.proposalRepairs || complaints.length + untold.length === 0) {
      if (best) return { best, repairs };
      const cause =
        answer === undefined
          ? phrase(
              "the model's answers were empty or cut off",
              'Die Antworten des Modells waren leer oder abgeschnitten',
            )
          : phrase('the model wrote no workflow', 'Das Modell hat keinen Workflow geschrieben');
      throw refusalOf(new ModelFault('refused', cause));
    }
    toolsTold.push(...untold);
    const feedback = [
      complaints.length > 0 && `The compiler refuses this:\n${complaints.join('\n')}`,
      toolsTold.length > 0 && `Check your calls against these tools:\n${toolsTold.join('\n')}`,
      'Answer with the whole workflow again.',
    ];
    // Earlier attempts are left out, so that a repair costs no more than the one before.
    messages = [
      ...opening,
      { role: 'assistant', content: answer ?? '(no answer)' },
      { role: 'user', content: feedback.filter(Boolean).join('\n\n') },
    ];
  }
}

/** Has a model write or change a draft. It saves nothing, and so publishes nothing. */
export async function proposeDraft(
  services: ApiServices,
  member: Member,
  key: string,
  request: ProposalRequest,
  stop: AbortSignal,
): Promise<Proposal> {
  const { workspace } = member;
  const deadline = Date.now() + limits.proposalSeconds * 1000;
  const base = await baseOf(member, key, request.source);
  const [catalog, { euOnly, timezone }] = await Promise.all([catalogOf(workspace), loadSettings(workspace)]);
  const hiding = new Hiding(base?.definition ?? {}, request.description);
  // Written anew, which leaves out its comments.
  const draft = base ? await compute(workspace, 'toYaml', hiding.hide(base.definition)) : '';
  const description = hiding.hideText(request.description);
  const means = new Means(member, catalog, euOnly);
  const system = [
    describeFormat(),
    await means.describe(key, description, draft),
    `Its time zone is ${timezone}.`,
  ];
  const task = base
    ? `The workflow so far:\n\`\`\`yaml\n${draft}\`\`\``
    : `A new workflow, with the key ${key}.`;
  const opening: ModelMessage[] = [
    { role: 'system', content: system.join('\n\n') },
    { role: 'user', content: `${task}\n\n${description}` },
  ];

  const spent = { model: '', cost: 0 };
  async function ask(messages: ModelMessage[]) {
    const timeoutSeconds = Math.floor((deadline - Date.now()) / 1000);
    if (timeoutSeconds < 1)
      throw new ModelFault(
        'timeout',
        phrase(
          `the ${limits.proposalSeconds} s are used up`,
          `Die ${limits.proposalSeconds} s sind aufgebraucht`,
        ),
      );
    const onCost = (cost: number) => (spent.cost += cost);
    const consultation = { workflow: key, model: request.model, messages, timeoutSeconds, onCost };
    const reply = await consultModel(services, member, consultation, stop).catch((error: unknown) => {
      throw stop.aborted
        ? new ModelFault('error', phrase('the request was broken off', 'Die Anfrage wurde abgebrochen'))
        : error;
    });
    spent.model = reply.model;
    return reply.text;
  }
  const compile = (source: string) =>
    compileDraft(services, { workspace, key, draft: source, editor: member });
  const { best, ...course } = await converse({ workspace, key, base, hiding, compile }, means, opening, ask);

  const { definition, ...proposed } = best;
  const before = base?.definition ?? {};
  const callees = await findCallees(member, [...calledKeys(before), ...calledKeys(definition)]);
  const cautions = await compute(workspace, 'findCautions', before, definition, { catalog, callees });
  return {
    ...proposed,
    before: base && (await compute(workspace, 'rewrite', base, before)),
    cautions,
    ...course,
    model: spent.model,
    costEur: toEuros(spent.cost),
  };
}
