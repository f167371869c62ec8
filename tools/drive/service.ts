import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi, googleOAuth, googleScope } from '../google/api.ts';
import type { Service } from '../service.ts';
import { newFile } from './new-file.ts';
import { read, search } from './reading.ts';
import { createFolder, upload } from './writing.ts';

export const drive: Service = {
  key: 'drive',
  name: phrase('Google Drive', 'Google Drive'),
  hosting: 'worldwide',
  baseUrl: 'https://www.googleapis.com',
  connect: {
    // Together they allow new files, but no change to one that a person made.
    oauth: { ...googleOAuth('drive.readonly', 'drive.file'), fullAccessScopes: [googleScope('drive')] },
    async identify(context) {
      const About = z.object({ user: z.object({ emailAddress: z.string() }) });
      const request = { path: '/drive/v3/about', query: { fields: 'user(emailAddress)' } };
      return (await new GoogleApi(context).fetch(About, request)).user.emailAddress;
    },
  },
  tools: { search, read, upload, create_folder: createFolder },
  events: { new_file: newFile },
};
