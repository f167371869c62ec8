import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { GraphApi, graphUrl } from '../microsoft/api.ts';
import { fetchOwnAddress, microsoftConnect, targetOf } from '../microsoft/connect.ts';
import type { Service } from '../service.ts';
import { newFile } from './new-file.ts';
import { SiteAddress, sitePathOf } from './places.ts';
import { read, search } from './reading.ts';
import { createFolder, upload } from './writing.ts';

export const onedrive: Service = {
  key: 'onedrive',
  name: phrase('OneDrive and SharePoint', 'OneDrive und SharePoint'),
  hosting: 'connection',
  baseUrl: graphUrl,
  connect: {
    // The second is what finding a site by its address takes.
    ...microsoftConnect(['Files.ReadWrite.All', 'Sites.Read.All'], {
      site: SiteAddress.apply(
        withHint,
        phrase(
          'The address of the one site to use, such as https://example.sharepoint.com/sites/finance.',
          'Die Adresse der einen Website, etwa https://example.sharepoint.com/sites/finance.',
        ),
      ).apply(withLabel, phrase('Site', 'Website')),
    }),
    async identify(context) {
      const site = targetOf(context, 'site');
      if (!site) return fetchOwnAddress(context);
      await sitePathOf(new GraphApi(context), site);
      return site;
    },
  },
  tools: { search, read, upload, create_folder: createFolder },
  events: { new_file: newFile },
};
