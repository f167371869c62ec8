import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import mysql from 'mysql2';
import { phrase, verbatim } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import { Link, type Target } from '../link.ts';
import type { BoundStatement } from '../parameters.ts';
import { ResultRows, type SqlResult } from '../result.ts';
import { mayHaveCaused, parameterOf, readerOf, type Cell } from './values.ts';

// By the servers' error numbers.
/** Too many connections, a lock that is held, or a deadlock. */
const passing = [1040, 1203, 1205, 1213, 1226];
/** A shutdown, a statement or connection that was killed, or a commit that failed halfway. */
const serverFailure = [1053, 1180, 1317, 1927, 4031];
const timedOut = [1969, 3024];
const readOnlyTransaction = 1792;
const truncatedValue = 1292;

/** One connection to MySQL or MariaDB. All of its methods fail with a `ToolFault`. */
export class MysqlSession {
  private constructor(
    readonly link: Link,
    private readonly connection: mysql.Connection,
  ) {}

  /** Connects and begins a transaction. */
  static async begin(target: Target, access: 'read only' | 'read write'): Promise<MysqlSession> {
    const link = await Link.open(target);
    const { tls } = link;
    const connection = mysql.createConnection({
      // The driver tells TLS no IP address. TLS then checks the certificate against `_host`, or else "localhost".
      stream: Object.assign(link.socket, { _host: target.host }),
      host: target.host,
      port: target.port,
      database: target.database,
      user: target.user,
      password: target.password,
      ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
      flags: ['-LOCAL_FILES'],
      connectTimeout: 0,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
    });
    const session = new MysqlSession(link, connection);
    connection.on('error', (error) => link.cut(session.faultOf(error)));
    await link.setUp(async () => {
      await session.guarded(once(connection, 'connect'));
      link.signedIn((connection as mysql.Connection & { stream: Duplex }).stream);
      await session.limitTime();
      // It is set for the session, since a statement such as `drop table` first ends the transaction.
      await session.command(`set session transaction ${access}`);
      await session.command('start transaction');
    });
    return session;
  }

  /** For Stellwerk's own statements. */
  async command<T extends mysql.QueryResult = mysql.ResultSetHeader>(sql: string): Promise<T> {
    const [result] = await this.guarded(this.connection.promise().query<T>(sql));
    return result;
  }

  /** The statement is prepared on the server, so the values travel apart from its text. */
  async run({ text, values }: BoundStatement): Promise<SqlResult> {
    let collected: ResultRows<Cell> | undefined;
    let changed = 0;
    const onFields = (fields?: mysql.FieldPacket[]) => {
      if (!fields) return;
      if (collected)
        throw new ToolFault(
          'refused',
          phrase(
            'the statement gives several results, and may give one',
            'Die Anweisung liefert mehrere Ergebnisse, erlaubt ist nur eines',
          ),
        );
      collected = new ResultRows(fields.map((field) => ({ name: field.name, read: readerOf(field) })));
    };
    const onResult = (result: (Cell | null)[] | mysql.ResultSetHeader) => {
      if (Array.isArray(result)) collected?.add(result);
      else changed = result.affectedRows;
    };
    const orCut =
      <T>(handle: (value: T) => void) =>
      (value: T) => {
        try {
          handle(value);
        } catch (error) {
          this.link.cut(this.faultOf(error));
        }
      };
    const execute = async () => {
      const query = this.connection.execute({ sql: text, rowsAsArray: true }, values.map(parameterOf));
      await once(query.on('fields', orCut(onFields)).on('result', orCut(onResult)), 'end');
    };
    await this.guarded(execute());
    if (values.length > 0) await this.requireWholeValues(values);
    return collected ? { rows: collected.rows, count: collected.rows.length } : { rows: [], count: changed };
  }

  /** The server rolls back what has not been committed. */
  close(): void {
    if (this.link.socket.destroyed) return;
    this.connection.end(() => undefined);
    this.link.socket.destroySoon();
  }

  /**
   * The server only warns if it cannot read a value as its column's type, and compares what is left. "4711-B" would
   * then match the id 4711, a time would lose its offset, and `false` would match any text.
   */
  private async requireWholeValues(values: BoundStatement['values']): Promise<void> {
    const warnings = await this.command<mysql.RowDataPacket[]>('show warnings');
    for (const { Code, Message } of warnings) {
      const words = String(Message);
      const cause = Code === truncatedValue && values.find(({ value }) => mayHaveCaused(value, words));
      if (cause)
        throw this.link.reported(
          'refused',
          phrase(
            `${words}. :${cause.name} does not fit its column`,
            `${words}. :${cause.name} passt nicht zu seiner Spalte`,
          ),
        );
    }
  }

  /** MySQL can limit only a `select`. It stops any other statement's transaction once the connection is cut. */
  private async limitTime(): Promise<void> {
    const { statementMs } = this.link;
    const [row] = await this.command<mysql.RowDataPacket[]>('select version() as version');
    const limit = String(row?.version).includes('MariaDB')
      ? `max_statement_time = ${statementMs / 1000}`
      : `max_execution_time = ${statementMs}`;
    const lockSeconds = Math.max(Math.floor((statementMs * 0.9) / 1000), 1);
    const idleSeconds = Math.ceil(statementMs / 1000) + 30;
    await this.command(`set session ${limit}, innodb_lock_wait_timeout = ${lockSeconds},
      lock_wait_timeout = ${lockSeconds}, wait_timeout = ${idleSeconds}`);
  }

  private guarded<T>(work: Promise<T>): Promise<T> {
    return this.link.race(work).catch((error: unknown) => Promise.reject(this.faultOf(error)));
  }

  private faultOf(error: unknown): ToolFault {
    if (error instanceof ToolFault) return error;
    const { errno = 0, sqlState, message } = error as mysql.QueryError;
    if (sqlState === undefined) return this.link.failed(error as Error);
    if (timedOut.includes(errno)) return this.link.tookTooLong();
    const kind = passing.includes(errno) ? 'busy' : serverFailure.includes(errno) ? 'unavailable' : 'refused';
    const words =
      errno === readOnlyTransaction
        ? phrase(
            `${message}. A tool that writes must not be "readOnly"`,
            `${message}. Ein Werkzeug, das schreibt, darf nicht „readOnly“ sein`,
          )
        : verbatim(message);
    return Object.assign(this.link.reported(kind, words), { cause: errno });
  }
}
