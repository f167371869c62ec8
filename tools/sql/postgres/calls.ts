import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import type { Effect, WriteContext } from '../../service.ts';
import { withoutEffect, type Target } from '../link.ts';
import type { BoundStatement } from '../parameters.ts';
import { beginWrite, keepResult } from './outcome.ts';
import { PostgresSession } from './session.ts';

export function prepareRead(target: Target, statement: BoundStatement): Promise<Effect> {
  return PostgresSession.open(target, async (session) => {
    await session.begin('read only');
    return {
      send: () => session.link.within(target.timeoutMs, () => session.run(statement)),
      abandon: () => session.close(),
    };
  });
}

/** The transaction is begun here, so that the claim can hold its id. The statement runs only after the claim. */
export function prepareWrite(
  target: Target,
  statement: BoundStatement,
  remember: WriteContext['remember'],
): Promise<Effect> {
  return PostgresSession.open(target, async (session) => {
    const transaction = await beginWrite(session, remember);
    const write = async (requireTime: () => void) => {
      let result;
      try {
        result = await session.run(statement);
        await keepResult(transaction, result, remember).catch(() => {
          throw new ToolFault(
            'busy',
            phrase(
              'its result could not be stored, so it was rolled back',
              'Das Ergebnis ließ sich nicht speichern, daher wurde die Transaktion zurückgerollt',
            ),
          );
        });
        requireTime();
      } catch (error) {
        throw withoutEffect(error);
      }
      await session.commit();
      return result;
    };
    return { send: () => session.link.within(target.timeoutMs, write), abandon: () => session.close() };
  });
}
