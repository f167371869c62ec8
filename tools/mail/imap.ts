import type { Socket } from 'node:net';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import type { ImapFlow, ImapFlowError, ImapTransport } from 'imapflow';
import { setWorkTimeout } from '../../capacity/memory.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GuardedClient } from '../http/client.ts';
import { takeTurn } from '../turns.ts';
import { isTlsFailure, loginOf, tlsFault, tlsOptionsOf, type MailAccount } from './account.ts';

/** IMAP servers take few connections to a mailbox (Dovecot 10, Gmail 15), and its owner needs some too. */
const connectionsAtOnce = 6;
/** Refusals that pass (RFC 5530). */
const passingCodes = ['UNAVAILABLE', 'INUSE', 'LIMIT'];

/** A connection that has signed in. Whoever opens one closes it. */
export class Imap {
  private constructor(
    private readonly client: ImapFlow,
    private readonly endTurn: () => void,
  ) {}

  static async open(account: MailAccount, http: GuardedClient, timeoutMs: number): Promise<Imap> {
    const { imapHost: host, imapPort: port, imapSecurity = port === 143 ? 'starttls' : 'tls' } = account;
    // Not at the top, where it would slow the start of every process that reads the catalog.
    const { ImapFlow } = await import('imapflow');
    const mailbox = [host, port, loginOf(account).user].join();
    const endTurn = await takeTurn('mailbox', mailbox, { atOnce: connectionsAtOnce, timeoutMs });
    const socket = await http.connect(host, port, timeoutMs).catch((fault: unknown) => {
      endTurn();
      throw fault;
    });
    const client = new ImapFlow({
      host,
      port,
      secure: imapSecurity === 'tls',
      doSTARTTLS: imapSecurity === 'starttls',
      auth: loginOf(account),
      transport: over(socket, tlsOptionsOf(account, host)),
      logger: false,
      disableAutoIdle: true,
      disableCompression: true,
      maxResponseSize: limits.valueBytes,
    });
    // The command that is under way fails too.
    client.on('error', () => undefined);
    const imap = new Imap(client, endTurn);
    const signIn = () =>
      client.connect().catch((error: unknown) => {
        throw signInFault(error as ImapFlowError, host);
      });
    await imap.run(timeoutMs, signIn).catch((fault: unknown) => {
      imap.close();
      throw fault;
    });
    return imap;
  }

  /** Bounds the time of `work`, and turns what the library throws into faults. */
  async run<T>(timeoutMs: number, work: (client: ImapFlow) => Promise<T>): Promise<T> {
    let late: ToolFault | undefined;
    const cancelTimeout = setWorkTimeout(() => {
      late = new ToolFault(
        'timeout',
        phrase(
          `the mail server gave no complete answer within ${timeoutMs / 1000} s`,
          `Der Mailserver hat innerhalb von ${(timeoutMs / 1000).toLocaleString('de')} s nicht vollständig geantwortet`,
        ),
      );
      this.close();
    }, timeoutMs);
    try {
      return await work(this.client);
    } catch (error) {
      throw late ?? this.faultOf(error as ImapFlowError);
    } finally {
      cancelTimeout();
    }
  }

  close(): void {
    this.client.close();
    this.endTurn();
  }

  private faultOf(error: ImapFlowError): Error {
    if (error instanceof ToolFault) return error;
    if (error.responseStatus) {
      return new ToolFault(
        passes(error) ? 'busy' : 'refused',
        phrase(`the mail server answered: ${said(error)}`, `Der Mailserver antwortete: ${said(error)}`),
      );
    }
    if (!this.client.usable)
      return new ToolFault(
        'unavailable',
        phrase(
          `the connection to the mail server broke (${said(error)})`,
          `Die Verbindung zum Mailserver brach ab (${said(error)})`,
        ),
      );
    return error;
  }
}

/** Several commands of the library give `false` both for a refusal and for a broken connection. */
export function confirmed<T>(client: ImapFlow, answer: T | false | undefined, what: Phrase): T {
  if (answer !== false && answer !== undefined) return answer;
  throw client.usable
    ? new ToolFault(
        'refused',
        phrase(`the mail server refused to ${en(what)}`, `Der Mailserver hat es abgelehnt, ${de(what)}`),
      )
    : new ToolFault(
        'unavailable',
        phrase(
          `the connection broke while the mail server was asked to ${en(what)}`,
          `Die Verbindung zum Mailserver brach bei dem Versuch ab, ${de(what)}`,
        ),
      );
}

/** Makes the library use the socket that has passed the guard. */
function over(socket: Socket, tls: ConnectionOptions): ImapTransport {
  const upgrade = (onSecure: () => void) => connectTls({ ...tls, socket }, onSecure);
  return {
    connect({ secure }, onConnect) {
      if (secure) return upgrade(onConnect);
      setImmediate(onConnect);
      return socket;
    },
    upgrade: (_socket, _options, onSecure) => upgrade(onSecure),
  };
}

const said = ({ responseText, message }: ImapFlowError) => (responseText ?? message).slice(0, 500);
const passes = ({ code, serverResponseCode = '', responseText = '' }: ImapFlowError) =>
  code === 'ETHROTTLE' ||
  passingCodes.includes(serverResponseCode) ||
  // Gmail says this without such a code.
  /too many .*connections/i.test(responseText);

function signInFault(error: ImapFlowError, host: string): ToolFault {
  if (isTlsFailure(error.code) || (error.tlsFailed && !error.code)) return tlsFault(host, error.message);
  return error.authenticationFailed && !passes(error)
    ? new ToolFault(
        'unauthorized',
        phrase(
          `${host} refused the user name or password: ${said(error)}`,
          `${host} hat den Benutzernamen oder das Passwort abgelehnt: ${said(error)}`,
        ),
      )
    : new ToolFault(
        'busy',
        phrase(
          `could not sign in at ${host}: ${said(error)}`,
          `Die Anmeldung bei ${host} ist fehlgeschlagen: ${said(error)}`,
        ),
      );
}
