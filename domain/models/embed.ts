import { embed } from '../../llm/embeddings.ts';
import { ModelFault } from '../../llm/faults.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Payer } from '../credit/payer.ts';
import { NotSent } from '../credit/reservation.ts';
import type { CommonServices } from '../services.ts';
import { billFor } from './billing.ts';
import { ModelChoice } from './choice.ts';
import { settingsFor } from './clients.ts';
import { outsideEu } from './residency.ts';

export type EmbeddingPayer = Omit<Payer, 'onCapReached'>;

/** Chooses, checks, reserves and settles as `askModel` does, but stops no run. Throws a `ModelFault`. */
export async function embedTexts(
  services: CommonServices,
  payer: EmbeddingPayer,
  { model: id, texts, timeoutMs }: { model: string; texts: string[]; timeoutMs: number },
): Promise<Float32Array[]> {
  const choice = await ModelChoice.of(payer.workspace, services.environmentProvider);
  const model = choice.find(id);
  if (!model)
    throw new ModelFault(
      'no_model',
      phrase(
        `no provider of this workspace offers the model "${id}"`,
        `kein Anbieter dieses Arbeitsbereichs bietet das Modell „${id}“ an`,
      ),
    );
  if (!choice.isAllowed(model))
    throw new ModelFault('no_model', outsideEu(phrase(`the model ${id}`, `das Modell ${id}`)));
  const settings = settingsFor(services, model);
  const onCapReached = () =>
    Promise.reject(
      new ModelFault(
        'no_credit',
        phrase(
          'the balance, the monthly limit or the budget does not cover it',
          'das Guthaben, das Monatslimit oder das Budget reicht dafür nicht',
        ),
      ),
    );
  const messages = texts.map((content) => ({ role: 'user', content }) as const);
  const bill = await billFor(
    { ...payer, onCapReached },
    choice.workspace,
    { ...model, maxOutputTokens: 0 },
    { messages, tools: [] },
  );
  try {
    const patience = AbortSignal.timeout(timeoutMs);
    await bill
      .reserve(patience, () => Promise.resolve())
      .catch((error: unknown) => {
        if (error instanceof NotSent)
          throw new ModelFault(
            'overloaded',
            phrase('its reservation of credit ran out', 'die Reservierung des Guthabens ist abgelaufen'),
          );
        throw patience.aborted
          ? new ModelFault(
              'no_credit',
              phrase(
                'other calls have reserved all the credit',
                'andere Aufrufe haben das gesamte Guthaben reserviert',
              ),
            )
          : error;
      });
    const { vectors, tokens } = await embed(settings, { model: model.name, texts, timeoutMs }).catch(
      async (error: unknown) => {
        if (!(error instanceof ModelFault) || error.mayBeBilled) await bill.settle();
        throw error;
      },
    );
    await bill.settle({ prompt_tokens: tokens ?? 0, completion_tokens: 0 });
    return vectors;
  } finally {
    await bill.release();
  }
}
