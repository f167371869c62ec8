import type { PaidReply } from '../../engine/agents/transcript.ts';
import type { ModelQuestion, Models } from '../../engine/ports.ts';
import { interrupt, ownerHasLeft, reload } from '../../engine/results.ts';
import type { RunState } from '../../engine/run-state.ts';
import { ModelFault } from '../../llm/faults.ts';
import { hostingOf } from '../../llm/presets.ts';
import { toEuros } from '../../schemas/credit/euros.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import { findMember } from '../../store/workspaces/members.ts';
import type { RunPayer } from '../credit/payer.ts';
import { NotSent } from '../credit/reservation.ts';
import { NotAllowed } from '../errors.ts';
import { billFor, settleFailure } from '../models/billing.ts';
import { ModelChoice } from '../models/choice.ts';
import { clientFor } from '../models/clients.ts';
import { requireResidency } from '../models/residency.ts';
import { observed } from '../observed-calls.ts';
import type { WorkerServices } from '../services.ts';

/**
 * The engine's `Models` on the workspace's providers. Every model call of a run takes this one path: choose, check,
 * reserve, ask, settle.
 * @param payerOf Says whose budgets the call counts against.
 */
export function liveModels(
  services: WorkerServices,
  cancelled: AbortSignal,
  payerOf: (run: RunState) => RunPayer,
): Models {
  return {
    async ask({ run }, question) {
      try {
        return await ask(services, run, payerOf(run), question, cancelled);
      } catch (error) {
        if (error instanceof NotAllowed) return interrupt(error.interruption);
        if (error instanceof NotSent) return reload;
        if (!(error instanceof ModelFault)) throw error;
        const { kind, phrase: message, retryAfterMs, status } = error;
        return { type: 'fault', kind, message, retryAfterMs, status };
      }
    },
  };
}

async function ask(
  services: WorkerServices,
  run: RunState,
  payer: RunPayer,
  { isStillWanted, ...request }: ModelQuestion,
  cancelled: AbortSignal,
): Promise<PaidReply> {
  const choice = await ModelChoice.of(run.workspace, services.environmentProvider);
  const model = choice.choose(request.model);
  if ('problem' in model) throw new ModelFault('no_model', model.problem);
  const client = clientFor(services, model);
  const onCapReached = ({ credit, ...interruption }: Interruption) =>
    Promise.reject(
      new NotAllowed({ ...interruption, ...(credit && { credit: { ...credit, pricing: choice.pricing } }) }),
    );
  const bill = await billFor({ ...payer, onCapReached }, choice.workspace, model, request);
  try {
    await bill.reserve(cancelled, async () => {
      if (!(await findMember(run.workspace, run.owner))) throw new NotAllowed(ownerHasLeft);
      await requireResidency(
        run.workspace,
        phrase(`The model ${model.id}`, `Das Modell ${model.id}`),
        hostingOf(model.tier),
      );
      if (!(await isStillWanted())) throw new NotSent('The run has left the step.');
    });
    const { name, reasoningEffort } = model;
    const reply = await observed({ run, kind: 'model', name: model.name }, () =>
      client.complete(
        { ...request, model: name, reasoningEffort, maxOutputTokens: bill.maxOutputTokens },
        cancelled,
      ),
    ).catch(async (error: unknown) => {
      await settleFailure(bill, error);
      throw error;
    });
    return { ...reply, model: model.name, costEur: toEuros(await bill.settle(reply.usage)) };
  } finally {
    await bill.release();
  }
}
