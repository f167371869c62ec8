import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Json } from '../../../schemas/json.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import type { WriteContext, WriteTrace } from '../../service.ts';
import type { Target } from '../link.ts';
import type { SqlResult } from '../result.ts';
import { PostgresSession } from './session.ts';

// PostgreSQL can say what became of a transaction, given its id. A write stores that id with its claim, and its
// result before the commit. So after a crash, both the outcome and the result are known.

type Remember = WriteContext['remember'];

const Transaction = z.object({
  id: z.string(),
  /** The server's system identifier, if this user may read it. An id means nothing on another server. */
  cluster: z.string().nullable(),
  /** Changes when the server crashes or a standby takes over. The id of a lost transaction may then be given out again. */
  epoch: z.string(),
});
type Transaction = z.infer<typeof Transaction>;

/** A crash resets the server's statistics, and an orderly restart keeps them. */
const epochOfServer = `extract(epoch from coalesce(
  (select stats_reset from pg_catalog.pg_stat_bgwriter), pg_catalog.pg_postmaster_start_time()))`;

const endingMs = { pause: 50, patience: 3000 };

const resultName = ({ id, epoch }: Transaction) => `result-${id}-${epoch}`;

async function clusterOf(session: PostgresSession): Promise<string | null> {
  try {
    const row = await session.command('select system_identifier from pg_catalog.pg_control_system()');
    return row.system_identifier ?? null;
  } catch (error) {
    if (error instanceof ToolFault && error.kind === 'refused') return null;
    throw error;
  }
}

export async function beginWrite(session: PostgresSession, remember: Remember): Promise<Transaction> {
  const cluster = await clusterOf(session);
  await session.begin('read write');
  const row = await session.command(`select pg_catalog.txid_current() as id, ${epochOfServer} as epoch`);
  const own = Transaction.parse({ ...row, cluster });
  const isOthers = (kept: Transaction) => resultName(kept) !== resultName(own);
  // If two workers remember at once, both are given the value of the first. The claim must name this one's own.
  let kept;
  do {
    kept = await remember(
      'transaction',
      () => Promise.resolve(own),
      (earlier) => Promise.resolve(isOthers(earlier)),
    );
  } while (isOthers(kept));
  return own;
}

export async function keepResult(transaction: Transaction, result: SqlResult, remember: Remember) {
  await remember(resultName(transaction), () => Promise.resolve(result));
}

/** Undefined if the server cannot tell. */
export async function findOutcome(
  target: Target,
  { memory, remember }: Pick<WriteTrace, 'memory'> & { remember: Remember },
): Promise<{ result: Json } | 'rolled_back' | undefined> {
  const { data: transaction } = Transaction.safeParse(memory.transaction);
  if (!transaction) return undefined;
  const status = await PostgresSession.open(target, async (session) => {
    const found = await finalStatusOf(session, transaction);
    session.close();
    return found;
  });
  if (status !== 'committed') return status && 'rolled_back';
  return { result: await remember<Json>(resultName(transaction), () => Promise.resolve(null)) };
}

async function finalStatusOf(session: PostgresSession, transaction: Transaction) {
  const { epoch, standby } = await session.command(
    `select ${epochOfServer} as epoch, pg_catalog.pg_is_in_recovery() as standby`,
  );
  if (standby === 't')
    throw new ToolFault(
      'busy',
      phrase(
        'the server is a standby, which may be behind',
        'Der Server ist ein Standby-Server und womöglich nicht auf dem neuesten Stand',
      ),
    );
  if (epoch === transaction.epoch) return statusOnceEnded(session, transaction.id);
  if (!transaction.cluster || transaction.cluster !== (await clusterOf(session))) return undefined;
  // The id may be unused or another transaction's by now, so "committed" would prove nothing. But if nothing has
  // committed under it, this write has not.
  const { unfinished } = await session.command(
    'select $1 >= pg_catalog.txid_snapshot_xmax(pg_catalog.txid_current_snapshot()) as unfinished',
    [transaction.id],
  );
  return unfinished === 't' || (await statusOf(session, transaction.id)) === 'aborted'
    ? 'aborted'
    : undefined;
}

/** Ends the transaction if it is still open, as it is while its statement runs or its worker is frozen. */
async function statusOnceEnded(session: PostgresSession, id: string) {
  for (let waitedMs = 0; waitedMs < endingMs.patience; waitedMs += endingMs.pause) {
    const status = await statusOf(session, id);
    if (status !== 'in progress') return status;
    if (waitedMs === 0) await terminate(session, id);
    await sleep(endingMs.pause);
  }
  throw new ToolFault('busy', phrase('its transaction is still open', 'Die Transaktion ist noch offen'));
}

async function terminate(session: PostgresSession, id: string): Promise<void> {
  // The list of sessions shows only the lower 32 bits of an id.
  const shortId = BigInt.asUintN(32, BigInt(id)).toString();
  const sql = `select pg_catalog.pg_terminate_backend(pid) from pg_catalog.pg_stat_activity
    where backend_xid::text = $1 and usename = session_user`;
  // Where this is not allowed, the transaction's own timeouts end it.
  await session.command(sql, [shortId]).catch(() => undefined);
}

/** Undefined for a transaction so old that the server has forgotten it. */
async function statusOf(session: PostgresSession, id: string) {
  const { status } = await session.command('select pg_catalog.txid_status($1) as status', [id]);
  return z.enum(['committed', 'aborted', 'in progress']).safeParse(status).data;
}
