import { ModelFault } from '../../llm/faults.ts';
import { hostingOf } from '../../llm/presets.ts';
import type { ModelRequest } from '../../llm/provider.ts';
import type { Reply } from '../../llm/replies.ts';
import { toEuros } from '../../schemas/credit/euros.ts';
import { isLineOpen } from '../../store/runs/tree.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { billFor, payerOf } from '../credit/billing.ts';
import { observed } from '../observed-calls.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import { interrupt } from '../runs/waiting.ts';
import type { WorkerServices } from '../services.ts';
import { ModelChoice, type ChosenModel } from './choice.ts';
import { clientFor } from './clients.ts';
import { requireResidency } from './residency.ts';

export interface PaidReply extends Reply {
  model: string;
  /** Absent in turns from before models had prices. */
  costEur?: number;
}

/** The one path of every model call: choose, check, reserve, ask, settle. Throws a `ModelFault`. */
export async function askModel(
  services: WorkerServices,
  step: ActiveStep,
  request: Omit<ModelRequest, 'model' | 'maxOutputTokens'> & { model?: string },
  cancelled: AbortSignal,
): Promise<PaidReply> {
  const choice = await ModelChoice.of(step.run.workspace, services.environmentProvider);
  const model = choice.choose(request.model);
  if ('problem' in model) throw new ModelFault('no_model', model.problem);
  const client = clientFor(services, model);
  const bill = await billFor(payerOf(step), choice.workspace, model, request);
  try {
    await bill.reserve(cancelled, () => requirePermission(step, model));
    const reply = await observed({ run: step.run, kind: 'model', name: model.name }, () =>
      client.complete({ ...request, model: model.name, maxOutputTokens: bill.maxOutputTokens }, cancelled),
    ).catch(async (error: unknown) => {
      if (!(error instanceof ModelFault) || error.mayBeBilled) await bill.settle();
      throw error;
    });
    return { ...reply, model: model.name, costEur: toEuros(await bill.settle(reply.usage)) };
  } finally {
    await bill.release();
  }
}

async function requirePermission(step: ActiveStep, { id, tier }: ChosenModel): Promise<void> {
  const { workspace, owner } = step.run;
  if (!(await findMember(workspace, owner)))
    await interrupt(step, {
      reason: 'permission',
      message: "The run's owner has left the workspace, or is disabled.",
    });
  await requireResidency(step, `The model ${id}`, hostingOf(tier));
  if (!step.standIn && !(await isLineOpen(step.run))) throw new Superseded();
}
