import { ModelFault } from '../../llm/faults.ts';
import { costOf, mostInputTokens } from '../../llm/pricing.ts';
import type { ModelRequest } from '../../llm/request.ts';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import { defaultOutputTokens, type Price } from '../../schemas/models/providers.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Usage } from '../../schemas/runs/messages.ts';
import { recordCharge } from '../../store/credit/charges.ts';
import { loadLedger, type Purpose } from '../../store/credit/ledgers.ts';
import { newId } from '../../store/ids.ts';
import type { WorkspaceRecord } from '../../store/workspaces/workspaces.ts';
import type { Payer } from '../credit/payer.ts';
import { Reservation } from '../credit/reservation.ts';
import { todayIn } from '../workspaces/settings.ts';
import type { ChosenModel } from './choice.ts';

/** The money side of one model call. */
interface Bill {
  /** What the request must not let the answer exceed. */
  maxOutputTokens?: number;
  /** Returns once the call may be sent, with `check` passed after any wait. Throws if it may not. */
  reserve(cancelled: AbortSignal, check: () => Promise<void>): Promise<void>;
  /** Without usage, the call costs what was reserved. */
  settle(usage?: Usage): Promise<MicroEur>;
  /** Frees what was not settled. */
  release(): Promise<void>;
}

export async function billFor(
  { onCapReached, ...payer }: Payer,
  workspace: WorkspaceRecord,
  model: ChosenModel,
  request: Pick<ModelRequest, 'messages' | 'tools'>,
): Promise<Bill> {
  const purpose = { ...payer, model: model.id, day: todayIn(workspace) };
  const { price, maxOutputTokens } = model;
  if (price && price.inputEur + price.outputEur > 0) {
    const most = costOf(price, mostInputTokens(request), maxOutputTokens);
    return { maxOutputTokens, ...paid(new Reservation(onCapReached, purpose, most), price) };
  }
  if (!price && (await isCapped(workspace, payer.owner))) {
    const place = 'key' in model.provider ? '' : ' in STELLWERK_MODEL_PRICE';
    const cause = phrase(
      `${model.id} has no price${place}, so it cannot be held to a balance or a monthly limit`,
      `für ${model.id} ist${place} kein Preis hinterlegt, daher lassen sich Guthaben und Monatslimit nicht einhalten`,
    );
    throw new ModelFault('no_model', cause);
  }
  // Nothing is reserved, so only a limit that an admin has chosen applies.
  return { ...free(purpose), ...(maxOutputTokens !== defaultOutputTokens && { maxOutputTokens }) };
}

/** What a failed call costs. It may be billed unless the provider has refused it. */
export function settleFailure(bill: Bill, error: unknown): Promise<MicroEur> {
  if (!(error instanceof ModelFault)) return bill.settle();
  return error.mayBeBilled ? bill.settle(error.usage) : Promise.resolve(0);
}

async function isCapped({ _id, members }: WorkspaceRecord, owner: string): Promise<boolean> {
  const hasLimit = members.some(({ id, monthlyLimitEur }) => id === owner && monthlyLimitEur !== undefined);
  return hasLimit || (await loadLedger(_id)).balance !== null;
}

const tokensIn = (usage?: Usage) => ({
  inputTokens: usage?.prompt_tokens ?? 0,
  outputTokens: usage?.completion_tokens ?? 0,
});

function paid(reservation: Reservation, price: Price): Bill {
  return {
    reserve: (cancelled, check) => reservation.take(cancelled, check),
    settle(usage) {
      const { inputTokens, outputTokens } = tokensIn(usage);
      // No prompt has no tokens: this server did not count.
      if (inputTokens === 0) return reservation.settle();
      const cost = costOf(price, inputTokens, outputTokens);
      return reservation.settle({ cost, inputTokens, outputTokens, isEstimate: false });
    },
    release: () => reservation.release(),
  };
}

/** Its tokens are counted all the same. */
function free(purpose: Purpose): Bill {
  return {
    reserve: (_cancelled, check) => check(),
    async settle(usage) {
      if (usage)
        await recordCharge({ _id: newId('chg'), ...purpose, ...tokensIn(usage), cost: 0, isEstimate: false });
      return 0;
    },
    release: () => Promise.resolve(),
  };
}
