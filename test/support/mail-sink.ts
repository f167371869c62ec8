import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { eventually } from './eventually.ts';

interface Mail {
  to: string[];
  subject: string;
  text: string;
  link: string;
}

/** An SMTP server on loopback that keeps what it gets. */
export class MailSink {
  private readonly mails: Mail[] = [];
  /** Recipients whose mail it puts off. */
  readonly refusing = new Set<string>();
  private readonly server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo: ({ address }, _session, done) =>
      done(this.refusing.has(address) ? Object.assign(new Error('Try later'), { responseCode: 451 }) : null),
    onData: async (stream, { envelope }, done) => {
      const { subject = '', text = '' } = await PostalMime.parse(await buffer(stream));
      const link = /http\S+/.exec(text)?.[0] ?? '';
      this.mails.push({ to: envelope.rcptTo.map(({ address }) => address), subject, text, link });
      done();
    },
  }).on('error', () => undefined);

  static async start(): Promise<MailSink> {
    const sink = new MailSink();
    await once(sink.server.listen(0, '127.0.0.1'), 'listening');
    return sink;
  }

  get environment() {
    const { port } = this.server.server.address() as AddressInfo;
    return { STELLWERK_SMTP_URL: `smtp://127.0.0.1:${port}`, STELLWERK_MAIL_FROM: 'stellwerk@example.com' };
  }

  of(email: string): Mail[] {
    return this.mails.filter(({ to }) => to.includes(email));
  }

  /** Waits for the n-th mail to this address, counted from 1. */
  next(email: string, count = 1): Promise<Mail> {
    return eventually(`mail ${count} to ${email}`, () => this.of(email)[count - 1]);
  }

  /** Waits for a mail to this address and removes it, so that `next` does not count it. */
  async take(email: string): Promise<Mail> {
    const mail = await this.next(email);
    this.mails.splice(this.mails.indexOf(mail), 1);
    return mail;
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.server.close(resolve));
  }
}
