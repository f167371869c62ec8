import { phrase } from '../../schemas/phrase.ts';
import type { Service } from '../service.ts';
import { accountOf, loginOf, MailAccount, signInMs } from './account.ts';
import { flag, move } from './filing.ts';
import { newMail } from './new-mail.ts';
import { folders, read, search } from './reading.ts';
import { draft, reply, send } from './sending.ts';
import { openMailbox } from './session.ts';
import { Smtp } from './smtp.ts';

export const mail: Service = {
  key: 'mail',
  name: phrase('Mail (IMAP and SMTP)', 'E-Mail (IMAP und SMTP)'),
  hosting: 'connection',
  connect: {
    key: { fields: MailAccount, secret: ['password'], neutral: ['address', 'username', 'copyToSent'] },
    async identify(context) {
      const account = accountOf(context);
      (await openMailbox(context)).close();
      if (account.smtpHost) (await Smtp.open(account, context.http, signInMs)).close();
      return `${loginOf(account).user} at ${account.imapHost}`;
    },
  },
  tools: { search, read, folders, send, reply, draft, move, flag },
  events: { new_mail: newMail },
};
