import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { identity, mailPassword } from './credentials.ts';

export interface Relayed {
  to: string[];
  raw: Buffer;
  secure: boolean;
}

const reply = (responseCode: number, text: string) => Object.assign(new Error(text), { responseCode });

/** A real SMTP server on loopback. The part of a recipient before the "@" can ask for a fault. */
export class Relay {
  readonly mails: Relayed[] = [];
  passwordsSeen = 0;
  /** Runs before a mail is confirmed. */
  deliver: (mail: Relayed) => Promise<unknown> = async () => undefined;
  /** Runs before a client is greeted. */
  greet: () => Promise<unknown> = async () => undefined;
  private readonly sockets = new Set<Socket>();
  private readonly server: SMTPServer;

  private constructor(options: SMTPServerOptions) {
    this.server = new SMTPServer({
      ...identity,
      disableReverseLookup: true,
      allowInsecureAuth: true,
      closeTimeout: 1,
      onConnect: (_session, done) => void this.greet().then(() => done()),
      onAuth: ({ username, password }, _session, done) => {
        this.passwordsSeen++;
        if (username === 'overloaded') return done(reply(454, 'Try again'));
        done(password === mailPassword ? null : reply(535, 'Wrong password'), { user: username });
      },
      onRcptTo: ({ address }, _session, done) => {
        if (address.startsWith('cut-early@')) return this.cut();
        if (address.startsWith('unknown@')) return done(reply(550, 'No such user'));
        done(address.startsWith('full@') ? reply(452, 'Mailbox is full') : null);
      },
      onData: async (stream, { envelope, secure }, done) => {
        const raw = await buffer(stream).catch(() => undefined);
        if (!raw) return done(reply(451, 'The mail broke off'));
        const mail = { to: envelope.rcptTo.map(({ address }) => address), raw, secure };
        const asks = (fault: string) => mail.to.some((address) => address.startsWith(`${fault}@`));
        if (asks('spam')) return done(reply(554, 'Looks like spam'));
        if (asks('later')) return done(reply(451, 'Try again'));
        await this.deliver(mail);
        this.mails.push(mail);
        if (asks('cut-late')) this.cut();
        else if (!asks('silent')) done();
      },
      ...options,
    });
    this.server.on('error', () => undefined);
    this.server.server.on('connection', (socket) => this.sockets.add(socket));
  }

  static async start(options: SMTPServerOptions = {}): Promise<Relay> {
    const relay = new Relay(options);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  get port(): number {
    return (this.server.server.address() as AddressInfo).port;
  }

  async stop(): Promise<void> {
    this.cut();
    await new Promise<void>((resolve) => this.server.close(resolve));
  }

  private cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }
}
