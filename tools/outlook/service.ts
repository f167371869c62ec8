import { phrase } from '../../schemas/phrase.ts';
import { graphUrl } from '../microsoft/api.ts';
import { mailboxConnect } from '../microsoft/mailbox.ts';
import type { Service } from '../service.ts';
import { label } from './label.ts';
import { newMail } from './new-mail.ts';
import { read, search } from './reading.ts';
import { createDraft, reply, send } from './writing.ts';

export const outlook: Service = {
  key: 'outlook',
  name: phrase('Outlook', 'Outlook'),
  // Microsoft keeps a company's data in the region of its tenant.
  hosting: 'connection',
  baseUrl: graphUrl,
  connect: mailboxConnect(
    ['Mail.ReadWrite', 'Mail.Send', 'Mail.ReadWrite.Shared', 'Mail.Send.Shared'],
    '/mailFolders/inbox',
  ),
  tools: { search, read, create_draft: createDraft, send, reply, label },
  events: { new_mail: newMail },
};
