import pg from 'pg';
import { phrase, verbatim } from '../../../schemas/phrase.ts';
import { ToolFault, withRemedy } from '../../faults.ts';
import { Link, type Target } from '../link.ts';
import type { BoundStatement } from '../parameters.ts';
import { ResultRows, type SqlResult } from '../result.ts';
import { dependsOnType, parameterOf, readerOf } from './values.ts';

// By their SQLSTATE codes.
/** A deadlock, a lock that is held, too many connections, or a server that is starting. It did nothing. */
const passing = /^(40001|40P01|55P03|53300|57P03)$/;
/** The server or the connection to it has failed, whatever it was doing. */
const serverFailure = /^(08|25P0[34]|40003|53|57|58|XX)/;
const cancelled = '57014';
const untypedParameter = '42P18';

const allAsText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/** One connection to PostgreSQL. All of its methods fail with a `ToolFault`. */
export class PostgresSession {
  private parameterNames: string[] = [];

  private constructor(
    readonly link: Link,
    private readonly client: pg.Client,
  ) {}

  /** Connects, and does `prepare` with the session, which is closed again if that fails. */
  static async open<T>(target: Target, prepare: (session: PostgresSession) => Promise<T>): Promise<T> {
    const link = await Link.open(target);
    const { socket } = link;
    // The driver expects to connect the socket, which the guard has done already.
    socket.connect = () => {
      process.nextTick(() => socket.emit('connect'));
      return socket;
    };
    const client = new pg.Client({
      stream: () => socket,
      host: target.host,
      port: target.port,
      database: target.database,
      user: target.user,
      // For an empty text, the driver would take the operator's PGPASSWORD or ~/.pgpass.
      password: () => target.password,
      ssl: link.tls ?? false,
      application_name: 'Stellwerk',
      client_encoding: 'UTF8',
      types: allAsText,
    });
    const session = new PostgresSession(link, client);
    client.on('error', (error) => link.cut(session.faultOf(error)));
    return link.setUp(async () => {
      await session.guarded(client.connect());
      link.signedIn(client.connection.stream);
      return prepare(session);
    });
  }

  /** The settings hold only for this transaction, so they also work behind a pooler such as PgBouncer. */
  async begin(access: 'read only' | 'read write'): Promise<void> {
    const { statementMs } = this.link;
    await this.command(`begin ${access};
      set local statement_timeout = ${statementMs};
      set local lock_timeout = ${Math.ceil(statementMs * 0.9)};
      set local idle_in_transaction_session_timeout = ${statementMs + 30_000};
      set local datestyle = iso;
      set local intervalstyle = iso_8601;
      set local standard_conforming_strings = on`);
  }

  /** For Stellwerk's own statements. It gives the first row, as text. */
  async command(text: string, values?: string[]): Promise<Partial<Record<string, string | null>>> {
    const result = await this.guarded(this.client.query<Record<string, string | null>>(text, values));
    return Array.isArray(result) ? {} : (result.rows[0] ?? {});
  }

  /** Only the server's own error says that the commit has failed. After any other, it may have gone through. */
  async commit(): Promise<void> {
    await this.link.race(this.client.query('commit')).catch((error: unknown) => {
      const fault = this.faultOf(error);
      throw error instanceof pg.DatabaseError ? fault : new ToolFault('unavailable', fault.phrase);
    });
  }

  async run({ text, values }: BoundStatement): Promise<SqlResult> {
    this.parameterNames = values.map(({ name }) => name);
    const typeIds = values.some(({ value }) => dependsOnType(value)) ? await this.parameterTypesOf(text) : [];
    // In the extended protocol, the server itself refuses a second statement.
    const config = {
      text,
      values: values.map((parameter, index) => parameterOf(parameter, typeIds[index])),
      rowMode: 'array',
      queryMode: 'extended',
    };
    const query = new pg.Query<(string | null)[]>(config);
    let collected: ResultRows<string> | undefined;
    query.on('row', (cells, result) => {
      try {
        collected ??= new ResultRows(
          (result?.fields ?? []).map(({ name, dataTypeID }) => ({ name, read: readerOf(dataTypeID) })),
        );
        collected.add(cells);
      } catch (error) {
        this.link.cut(this.faultOf(error));
      }
    });
    const ended = new Promise<number | null>((resolve, reject) => {
      query.on('end', ({ rowCount }) => resolve(rowCount)).on('error', reject);
    });
    this.client.query(query);
    const count = await this.guarded(ended);
    const rows = collected?.rows ?? [];
    return { rows, count: count ?? rows.length };
  }

  /** The server rolls back what has not been committed. */
  close(): void {
    this.client.end().catch(() => undefined);
    this.link.socket.destroySoon();
  }

  /** Has the statement parsed, and not run. */
  private async parameterTypesOf(text: string): Promise<number[]> {
    const { connection } = this.client;
    let typeIds: number[] = [];
    connection.once('parameterDescription', ({ dataTypeIDs }: { dataTypeIDs: number[] }) => {
      typeIds = dataTypeIDs;
    });
    const query = new pg.Query(text);
    query.submit = () => {
      connection.parse({ name: '', text, types: [] }, true);
      connection.describe({ type: 'S', name: '' }, true);
      connection.sync();
    };
    const ended = new Promise((resolve, reject) => query.on('end', resolve).on('error', reject));
    this.client.query(query);
    await this.guarded(ended);
    return typeIds;
  }

  private guarded<T>(work: Promise<T>): Promise<T> {
    return this.link.race(work).catch((error: unknown) => Promise.reject(this.faultOf(error)));
  }

  private faultOf(error: unknown): ToolFault {
    if (error instanceof ToolFault) return error;
    if (!(error instanceof pg.DatabaseError)) {
      const { message } = error as Error;
      return message.startsWith('SASL')
        ? new ToolFault(
            'refused',
            phrase(
              `signing in to the database failed (${message}). Check the URL's password`,
              `Die Anmeldung bei der Datenbank ist fehlgeschlagen (${message}). Prüfen Sie das Passwort in der URL`,
            ),
          )
        : this.link.failed(error as Error);
    }
    const { code = '', message, detail, hint } = error;
    if (code === cancelled) return this.link.tookTooLong();
    const name = this.parameterNames[Number(/\$(\d+)/.exec(message)?.[1]) - 1];
    if (code === untypedParameter && name)
      return new ToolFault(
        'refused',
        phrase(
          `the type of :${name} is not clear. Name it, as in :${name}::text`,
          `Der Typ von :${name} ist unklar. Nennen Sie ihn, etwa mit :${name}::text`,
        ),
      );
    const kind = passing.test(code) ? 'busy' : serverFailure.test(code) ? 'unavailable' : 'refused';
    const remedy =
      code === '25006'
        ? phrase(
            'A tool that writes needs a primary server, and no "readOnly"',
            'Ein Werkzeug, das schreibt, braucht einen primären Server und darf nicht „readOnly“ sein',
          )
        : undefined;
    const words = [message, detail, remedy ? undefined : hint].flatMap(
      (part) => part?.replace(/\.$/, '') ?? [],
    );
    return this.link.reported(kind, withRemedy(verbatim(words.join('. ')), remedy));
  }
}
