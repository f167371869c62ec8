import type { ServiceView } from '../../schemas/connections/connections.ts';
import { formSchemaOf } from '../../schemas/hints.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { inLanguage, type Language } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readPage } from '../../store/database.ts';
import { findService, showEvent } from '../../tools/catalog.ts';
import { findProviders } from '../connections/providers.ts';
import type { CommonServices } from '../services.ts';
import { catalogOf } from './catalog.ts';

export async function getServices(
  services: CommonServices,
  { workspace }: Member,
  { limit, cursor = '' }: PageQuery,
  language: Language,
): Promise<Page<ServiceView>> {
  const catalog = await catalogOf(workspace);
  const providers = (await findProviders(services, workspace))
    .filter(({ key }) => key > cursor)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const views = providers
    .slice(0, limit + 1)
    .map(async ({ key, name, hosting, connect }): Promise<ServiceView> => {
      // Any other client may have to be fetched from its server.
      const client = findService(key) && (await connect?.oauth?.());
      const isOwn = (contract: { name: string }) => contract.name.startsWith(`${key}.`);
      return {
        key,
        name: inLanguage(name, language),
        hosting,
        methods: (['key', 'oauth'] as const).filter((method) => connect?.[method]),
        oauthProblem: client && 'problem' in client ? inLanguage(client.problem, language) : undefined,
        ...(findService(key)?.connect?.oauth?.fullAccessScopes && { offersFullAccess: true }),
        fields: connect?.key && formSchemaOf(connect.key.fields, language),
        secretFields: connect?.key?.secret ?? [],
        tools: [...catalog.values()].flatMap((tool) =>
          isOwn(tool) && !('integration' in tool.endpoint) ? tool.name : [],
        ),
        events: [...(catalog.events?.values() ?? [])]
          .filter(isOwn)
          .map((event) => showEvent(event, language)),
      };
    });
  return readPage(
    { limit },
    () => Promise.all(views),
    ({ key }) => key,
  );
}
