import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi, googleOAuth } from '../google/api.ts';
import type { Service } from '../service.ts';
import { label } from './labels.ts';
import { fetchProfile, newMail } from './new-mail.ts';
import { read, search } from './reading.ts';
import { createDraft, reply, send } from './writing.ts';

export const gmail: Service = {
  key: 'gmail',
  name: phrase('Gmail', 'Gmail'),
  hosting: 'worldwide',
  baseUrl: 'https://gmail.googleapis.com',
  connect: {
    // The least that allows labels. It covers reading, drafts and sending, but no deleting for good.
    oauth: googleOAuth('gmail.modify'),
    identify: async (context) => (await fetchProfile(new GoogleApi(context))).emailAddress,
  },
  tools: { search, read, create_draft: createDraft, send, reply, label },
  events: { new_mail: newMail },
};
