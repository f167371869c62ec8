import { AsyncResource } from 'node:async_hooks';
import { BlockList, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { costOfJson } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import type { DatabaseLogin } from '../../schemas/definitions/database.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, mapPhrase, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { ToolFault } from '../faults.ts';
import type { GuardedClient } from '../http/client.ts';
import { isTlsFailure } from '../mail/account.ts';
import { describeTlsCause } from '../network-causes.ts';
import { takeTurn } from '../turns.ts';
import { tooLarge } from './result.ts';

export interface Target extends DatabaseLogin {
  certificate?: string;
  http: GuardedClient;
  /** The tool's. */
  timeoutMs: number;
}

const loginTimeoutMs = 10_000;
const quotedCharacters = 500;

const privateNetworks = new BlockList();
for (const [network, prefix] of Object.entries({
  '10.0.0.0': 8,
  '127.0.0.0': 8,
  '172.16.0.0': 12,
  '192.168.0.0': 16,
  '::1': 128,
  'fc00::': 7,
}))
  privateNetworks.addSubnet(network, prefix, isIPv6(network) ? 'ipv6' : 'ipv4');

/** Undefined for no TLS. Unless the URL says otherwise, a password crosses the internet only to a verified server. */
export function tlsOptionsFor(
  { sslMode, certificate }: Pick<Target, 'sslMode' | 'certificate'>,
  serverAddress: string,
) {
  const isPrivate = privateNetworks.check(serverAddress, isIPv6(serverAddress) ? 'ipv6' : 'ipv4');
  if (sslMode === 'disable' || (isPrivate && !sslMode && !certificate)) return undefined;
  return { ca: certificate, rejectUnauthorized: sslMode !== 'require' || certificate !== undefined };
}

/** The network side of one connection to a database, for either driver: the guard, and the limits on time and size. */
export class Link {
  private readonly broken: Promise<never>;
  private reject!: (fault: ToolFault) => void;
  private isSignedIn = false;

  private constructor(
    readonly target: Target,
    readonly socket: Socket,
  ) {
    this.broken = new Promise((_resolve, reject) => (this.reject = reject));
    this.broken.catch(() => undefined);
  }

  /** A burst of runs waits here, so that it does not take the connections that the database's other users need. */
  static async open(target: Target): Promise<Link> {
    const endTurn = await takeTurn('database', `${target.user}@${target.address}`, {
      atOnce: limits.connectionsPerDatabase,
      timeoutMs: loginTimeoutMs,
    });
    try {
      const socket = await target.http.connect(target.host, target.port, loginTimeoutMs);
      return new Link(target, socket.setNoDelay().once('close', endTurn));
    } catch (error) {
      endTurn();
      throw error;
    }
  }

  get tls() {
    return tlsOptionsFor(this.target, this.socket.remoteAddress ?? '');
  }

  /** A little before the tool's timeout, so that the server stops a statement itself and says so. */
  get statementMs(): number {
    const { timeoutMs } = this.target;
    return Math.ceil(timeoutMs - Math.min(timeoutMs / 5, 1000));
  }

  /** Ends the connection, and with it any open transaction. All that waits on it fails with this fault. */
  cut(fault: ToolFault): void {
    this.reject(fault);
    this.socket.destroy();
  }

  /** Waits for a driver's work, unless the connection is cut first. */
  race<T>(work: Promise<T>): Promise<T> {
    return Promise.race([this.broken, work]);
  }

  /** Cuts the connection if the work takes longer. The work can check the time itself, as a timer may fire late. */
  async within<T>(ms: number, work: (requireTime: () => void) => Promise<T>): Promise<T> {
    const fault = new ToolFault(
      'timeout',
      phrase(
        `the database did not answer within ${ms / 1000} s`,
        `Die Datenbank hat nicht innerhalb von ${(ms / 1000).toLocaleString('de')} s geantwortet`,
      ),
    );
    const deadline = Date.now() + ms;
    const timer = setTimeout(() => this.cut(fault), ms);
    try {
      return await work(() => {
        if (Date.now() > deadline) throw fault;
      });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Signs in and sets up. Nothing has been sent yet, so each fault is a refusal or a reason to try later. */
  async setUp<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.within(loginTimeoutMs, work);
    } catch (error) {
      this.socket.destroy();
      throw withoutEffect(error);
    }
  }

  /** From now on it counts what arrives, since a driver holds a whole row in memory before it shows any of it. */
  signedIn(stream: Duplex): void {
    this.isSignedIn = true;
    let size = 0;
    const count = (chunk: Buffer) => {
      size += chunk.length;
      if (size > limits.statementResultBytes) {
        this.cut(tooLarge());
        return;
      }
      stream.pause();
      reserveMemory(costOfJson(chunk)).then(
        () => stream.resume(),
        () =>
          this.cut(
            new ToolFault(
              'unavailable',
              phrase('there was no memory for the result', 'Für das Ergebnis war kein Arbeitsspeicher frei'),
            ),
          ),
      );
    };
    stream.on('data', AsyncResource.bind(count));
  }

  /** For an error that the server has reported. */
  reported(kind: ToolFault['kind'], words: Phrase): ToolFault {
    const quote = mapPhrase(words, (text) =>
      withoutSecrets(text, [this.target.password]).slice(0, quotedCharacters),
    );
    return new ToolFault(
      kind,
      phrase(`the database answered: ${en(quote)}`, `Die Datenbank antwortete: ${de(quote)}`),
    );
  }

  tookTooLong(): ToolFault {
    const remedy = phrase(
      'Make it faster, or raise "timeoutSeconds"',
      'Machen Sie sie schneller, oder erhöhen Sie „timeoutSeconds“',
    );
    return new ToolFault(
      'refused',
      phrase(
        `the statement did not end within ${this.target.timeoutMs / 1000} s. ${en(remedy)}`,
        `Die Anweisung wurde nicht innerhalb von ${(this.target.timeoutMs / 1000).toLocaleString('de')} s fertig. ${de(remedy)}`,
      ),
    );
  }

  /** For any other error of a driver. */
  failed({ code, message }: NodeJS.ErrnoException): ToolFault {
    const isTls = isTlsFailure(code) || /SSL/.test(code ?? message);
    if (!isTls || this.isSignedIn)
      return new ToolFault(
        'unavailable',
        phrase(
          `the connection to the database broke (${code ?? message})`,
          `Die Verbindung zur Datenbank brach ab (${code ?? message})`,
        ),
      );
    const remedy = phrase(
      'Give its "certificate", or choose another "sslmode" in the URL',
      'Geben Sie das Zertifikat der Datenbank an, oder wählen Sie in der URL einen anderen „sslmode“',
    );
    return new ToolFault(
      'refused',
      phrase(
        `no TLS connection to ${this.target.host} could be made (${en(describeTlsCause(message) ?? verbatim(message))}). ${en(remedy)}`,
        `Zu ${this.target.host} ließ sich keine TLS-Verbindung aufbauen (${de(describeTlsCause(message) ?? verbatim(message))}). ${de(remedy)}`,
      ),
    );
  }
}

/** For a failure at a point where nothing can have been written, so that it raises no doubt. */
export function withoutEffect(error: unknown): unknown {
  const isDoubt = error instanceof ToolFault && ['timeout', 'unavailable', 'error'].includes(error.kind);
  return isDoubt ? new ToolFault('busy', error.phrase) : error;
}
