import { unescape } from 'node:querystring';
import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';
import { reword, ToolFault, withRemedy } from '../faults.ts';
import { apiPath } from '../http/api.ts';
import { fold, GraphApi, namesIn, Text } from '../microsoft/api.ts';
import { targetOf } from '../microsoft/connect.ts';
import type { ServiceContext } from '../service.ts';
import { idPattern, Item } from './items.ts';

const hostAndPath = /^(?:https:\/\/)?([a-z0-9-]+(?:\.[a-z0-9-]+)+)(\/[^?#]*)?(?:[?#].*)?$/i;
const pageOfSite = /\/(?:(?:SitePages|Lists|_layouts|[^/]+\/Forms)\/.*|[^/]+\.aspx)$/i;

/** People copy the address of any page of a site. What is not plainly a page stays, since it may be a subsite. */
export const SiteAddress = z
  .string()
  .trim()
  .max(2000)
  .transform((typed, context) => {
    const [, host, path = ''] = hostAndPath.exec(typed) ?? [];
    const address = host && URL.parse(`https://${host}${path.replace(pageOfSite, '')}`)?.href;
    if (address) return address.replace(/\/$/, '').toLowerCase();
    context.addIssue(
      customIssue(
        phrase(
          'must be the address of a site, such as https://example.sharepoint.com/sites/finance',
          'muss die Adresse einer Website sein, etwa https://example.sharepoint.com/sites/finance',
        ),
      ),
    );
    return '';
  });

/** Where a path begins. An id or a link needs neither. */
export const placeFields = {
  site: SiteAddress.optional().apply(
    withHint,
    phrase(
      "The address of a SharePoint site. By default the connection's site, or else one's own OneDrive.",
      'Die Adresse einer SharePoint-Website. Ohne Angabe die der Verbindung, sonst das eigene OneDrive.',
    ),
  ),
  library: z
    .string()
    .trim()
    .min(1)
    .max(255)
    .optional()
    .apply(
      withHint,
      phrase("By default the site's Documents.", 'Ohne Angabe die Bibliothek „Dokumente“ der Website.'),
    ),
};
type Place = z.output<z.ZodObject<typeof placeFields>>;

export const ItemName = z.string().trim().min(1).max(2000).normalize();

export async function sitePathOf(api: GraphApi, site: string): Promise<string> {
  const { host, pathname } = new URL(site);
  const path = `/sites/${host}${pathname === '/' ? '' : `:${pathname}`}`;
  const found = await api.find(z.object({ id: z.string() }), { path });
  if (!found)
    throw new ToolFault(
      'refused',
      phrase(
        `there is no site at ${site}. Give the address of its home page`,
        `Unter ${site} gibt es keine Website. Geben Sie die Adresse ihrer Startseite an`,
      ),
    );
  return apiPath`/sites/${found.id}`;
}

async function librariesOf(api: GraphApi, site: string) {
  const Library = z.object({ id: z.string(), name: z.string(), webUrl: Text });
  return (await api.list(Library, { path: `${await sitePathOf(api, site)}/drives` })).items;
}

async function drivePathOf(api: GraphApi, { site, library }: Place): Promise<string> {
  if (!site && library)
    throw new ToolFault('refused', phrase('"library" needs a "site"', 'Zu „library“ gehört auch „site“'));
  if (!site) return '/me/drive';
  if (!library) return `${await sitePathOf(api, site)}/drive`;
  const libraries = await librariesOf(api, site);
  const found = libraries.find(({ name }) => fold(name) === fold(library));
  if (found) return apiPath`/drives/${found.id}`;
  const names = libraries.map(({ name }) => name);
  const remedy = didYouMean(
    library,
    names,
    phrase(`There are ${names.join(', ')}`, `Es gibt ${names.join(', ')}`),
  );
  throw new ToolFault(
    'refused',
    phrase(
      `${site} has no library "${library}". ${en(remedy)}`,
      `${site} hat keine Bibliothek „${library}“. ${de(remedy)}`,
    ),
  );
}

function pathBelow(drivePath: string, names: string[]): string {
  const below = names.map((name) => apiPath`/${name}`).join('');
  return `${drivePath}/root${below && `:${below}`}`;
}

/** The host of a link and the names on the way to its item. The page of an open folder has them in its query. */
function namesInLink(link: string): string[] {
  const { host, pathname, searchParams } = new URL(link);
  const shown = searchParams.get('id');
  const path = shown?.startsWith('/')
    ? shown
    : unescape(pathname.replace(/^\/:\w:\/r\b|\/Forms\/\w+\.aspx$/g, ''));
  return [host, ...namesIn(path)];
}

/** Graph's own way to follow a link needs the right to all files, which an app for one site lacks. */
async function itemPathOfLink(api: GraphApi, link: string, site: string | undefined): Promise<string> {
  const names = namesInLink(link);
  for (const { id, webUrl } of site ? await librariesOf(api, site) : []) {
    const top = URL.canParse(webUrl) ? namesInLink(webUrl) : [];
    if (top.length > 0 && fold(names.slice(0, top.length).join('/')) === fold(top.join('/')))
      return pathBelow(apiPath`/drives/${id}`, names.slice(top.length));
  }
  const isPage = /\/Forms\/\w+\.aspx|[?&]id=(\/|%2F)/i.test(link);
  const [host, ...path] = names;
  const address = isPage ? `https://${host}/${path.map(encodeURIComponent).join('/')}` : link;
  return `/shares/u!${Buffer.from(address).toString('base64url')}/driveItem`;
}

/** Finds a file or folder by its id, its link or its path. An app's connection finds only those of its site. */
export async function requireItem(context: ServiceContext, given: string, place: Place): Promise<Item> {
  const api = new GraphApi(context);
  const named = targetOf(context, 'site');
  const elsewhere = () =>
    new ToolFault(
      'refused',
      phrase(
        `this connection is for the site ${named} only`,
        `Diese Verbindung gilt nur für die Website ${named}`,
      ),
    );
  if (named && place.site && place.site !== named) throw elsewhere();
  const [, drive, id] = idPattern.exec(given) ?? [];
  const isLink = /^https:\/\//i.test(given) && URL.canParse(given);
  const direct =
    drive && id ? apiPath`/drives/${drive}/items/${id}` : isLink && (await itemPathOfLink(api, given, named));
  const path =
    direct || pathBelow(await drivePathOf(api, { ...place, site: named ?? place.site }), namesIn(given));
  const item = await api.find(Item, { path }).catch((fault: unknown) => {
    if (named && path.startsWith('/shares/') && fault instanceof ToolFault && fault.kind === 'refused')
      reword(
        fault,
        phrase(
          `this connection is for the site ${named} only, and may not follow this link. Give the path instead`,
          `Diese Verbindung gilt nur für die Website ${named} und darf diesem Link nicht folgen. Geben Sie stattdessen den Pfad an`,
        ),
      );
    throw fault;
  });
  if (!item) {
    const hint = direct
      ? undefined
      : phrase(
          'A path begins inside the library, such as Invoices/2027',
          'Ein Pfad beginnt innerhalb der Bibliothek, etwa Rechnungen/2027',
        );
    throw new ToolFault(
      'refused',
      withRemedy(
        phrase(`there is no file or folder "${given}"`, `Es gibt keine Datei und keinen Ordner „${given}“`),
        hint,
      ),
    );
  }
  if (
    direct &&
    named &&
    !(await librariesOf(api, named)).some(({ id }) => id === item.parentReference.driveId)
  )
    throw elsewhere();
  return item;
}

export async function requireFolder(
  context: ServiceContext,
  { folder, ...place }: Place & { folder?: string },
) {
  const item = await requireItem(context, folder ?? '/', place);
  if (item.folder) return item;
  throw new ToolFault(
    'refused',
    phrase(`"${item.name}" is a file, and not a folder`, `„${item.name}“ ist eine Datei und kein Ordner`),
  );
}
