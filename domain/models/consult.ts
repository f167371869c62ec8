import { ModelFault } from '../../llm/faults.ts';
import type { ModelRequest } from '../../llm/request.ts';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import type { ModelApi } from '../../schemas/models/providers.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ModelMessage, ModelReply } from '../../schemas/runs/messages.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { billFor, settleFailure } from './billing.ts';
import { ModelChoice } from './choice.ts';
import { clientFor } from './clients.ts';
import { outsideEu } from './residency.ts';

export interface Question extends Partial<
  Pick<ModelRequest, 'tools' | 'mustCall' | 'onText' | 'timeoutSeconds'>
> {
  messages: ModelMessage[];
  /** In place of the provider's. */
  api?: ModelApi;
}

interface Consultation extends Question {
  /** The key under which it is charged. */
  workflow: string;
  model?: string;
  onCost: (cost: MicroEur) => void;
}

/** Chooses, checks, reserves and settles as `askModel` does, for a member and outside any run. Throws a `ModelFault`. */
export async function consultModel(
  services: CommonServices,
  member: Member,
  { workflow, model: wanted, api, onCost, ...question }: Consultation,
  cancelled: AbortSignal,
): Promise<ModelReply & { model: string }> {
  const choose = async () => {
    const choice = await ModelChoice.of(member.workspace, services.environmentProvider);
    const model = choice.choose(wanted);
    if ('problem' in model) throw new ModelFault('no_model', model.problem);
    if (!choice.isAllowed(model))
      throw new ModelFault('no_model', outsideEu(phrase(`the model ${model.id}`, `das Modell ${model.id}`)));
    return { model, workspace: choice.workspace };
  };
  const { model, workspace } = await choose();
  const client = clientFor(services, model, api);
  const onCapReached = () =>
    Promise.reject(
      new ModelFault(
        'no_credit',
        phrase(
          'the balance or your monthly limit does not cover a model call',
          'das Guthaben oder Ihr Monatslimit reicht für keinen Aufruf des Modells',
        ),
      ),
    );
  const request = { tools: [], mustCall: false, ...question };
  const bill = await billFor(
    { ...ownerOf(member), line: [], workflow, onCapReached },
    workspace,
    model,
    request,
  );
  try {
    // The workspace's rules may change while the call waits for credit.
    await bill.reserve(cancelled, async () => {
      await choose();
    });
    const reply = await client
      .complete(
        {
          ...request,
          model: model.name,
          reasoningEffort: model.reasoningEffort,
          maxOutputTokens: bill.maxOutputTokens,
        },
        cancelled,
      )
      .catch(async (error: unknown) => {
        onCost(await settleFailure(bill, error));
        throw error;
      });
    onCost(await bill.settle(reply.usage));
    return { ...reply, model: model.id };
  } finally {
    await bill.release();
  }
}
