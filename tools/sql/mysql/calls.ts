import { de, en, phrase, phraseOf } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import type { Effect } from '../../service.ts';
import { withoutEffect, type Target } from '../link.ts';
import type { BoundStatement } from '../parameters.ts';
import { MysqlSession } from './session.ts';

const deadlock = 1213;

export async function prepareRead(target: Target, statement: BoundStatement): Promise<Effect> {
  const session = await MysqlSession.begin(target, 'read only');
  return {
    send: () => session.link.within(target.timeoutMs, () => session.run(statement)),
    abandon: () => session.close(),
  };
}

/**
 * MySQL cannot say later what became of a transaction. And a statement can take effect without a commit: in a MyISAM
 * table, or in a procedure that commits. So a failure is a doubt, unless the server confirms a full rollback.
 */
export async function prepareWrite(target: Target, statement: BoundStatement): Promise<Effect> {
  const session = await MysqlSession.begin(target, 'read write');
  await session.link.setUp(() => session.command('savepoint stellwerk'));
  const write = async (requireTime: () => void) => {
    if (!session.link.socket.writable)
      throw new ToolFault(
        'busy',
        phrase('the database closed the connection', 'Die Datenbank hat die Verbindung beendet'),
      );
    const result = await session.run(statement).catch(async (error: unknown) => {
      throw await afterRollback(session, statement, error as ToolFault);
    });
    requireTime();
    await session.command('commit').catch((error: unknown) => {
      throw new ToolFault('error', phraseOf(error));
    });
    return result;
  };
  return { send: () => session.link.within(target.timeoutMs, write), abandon: () => session.close() };
}

async function afterRollback(session: MysqlSession, { verb }: BoundStatement, fault: ToolFault) {
  // A deadlock rolls back the whole transaction, the savepoint included.
  if (fault.cause === deadlock && verb !== 'call') return fault;
  // The savepoint is gone if the statement has committed. A warning says that a table cannot roll back.
  const rollback = await session.command('rollback to savepoint stellwerk').catch(() => undefined);
  if (rollback?.warningStatus === 0) return withoutEffect(fault);
  return new ToolFault(
    'error',
    phrase(
      `${en(fault.phrase)}, and it confirmed no full rollback`,
      `${de(fault.phrase)}. Dass alles zurückgerollt wurde, hat die Datenbank nicht bestätigt`,
    ),
  );
}
