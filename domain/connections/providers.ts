import { own, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { findMcpDefinitions } from '../../store/mcp/servers.ts';
import { builtinServices } from '../../tools/catalog.ts';
import type { OAuthClient } from '../../tools/oauth.ts';
import type { AppCredentials, OAuthDefinition, Service } from '../../tools/service.ts';
import type { CommonServices } from '../services.ts';
import { providerOfMcpServer } from './mcp-credentials.ts';

/** A service as this Stellwerk reaches it, with all that connecting to it takes. */
export interface Provider extends Pick<Service, 'key' | 'name' | 'hosting'> {
  baseUrl: string;
  /** For a key whose meaning can change, such as a server's address. A connection made for another is not used. */
  audience?: string;
  connect?: Omit<NonNullable<Service['connect']>, 'oauth'> & {
    /** Gives the client, or says why there is none. It may throw a `ToolFault`. */
    oauth?: () => Promise<OAuthClient | { problem: Phrase }>;
    /** The client that a key's fields name, if they are an app's credentials. */
    appClient?: (fields: JsonObject) => OAuthClient;
  };
}

/** An MCP server keeps its key if a later Stellwerk has a service of that name. */
export async function findProviders(services: CommonServices, workspace: string): Promise<Provider[]> {
  const servers = (await findMcpDefinitions(workspace)).map((saved) =>
    providerOfMcpServer(services.vault, workspace, saved),
  );
  const builtins = builtinServices.filter((service) => !servers.some(({ key }) => key === service.key));
  return [...builtins.map((service) => providerOf(services, service)), ...servers];
}

export async function findProvider(services: CommonServices, workspace: string, key: string) {
  return (await findProviders(services, workspace)).find((provider) => provider.key === key);
}

const variableOf = (name: string, suffix: string) => `STELLWERK_${name.toUpperCase()}_${suffix}`;

function moved(address: string, origin: string | undefined): string {
  return origin === undefined ? address : address.replace(/^\w+:\/\/[^/]+/, () => origin.replace(/\/+$/, ''));
}

function providerOf({ serviceSettings }: CommonServices, service: Service): Provider {
  const { key, name, hosting, baseUrl = '', connect } = service;
  const [oauth, app] = [connect?.oauth, connect?.key?.app];
  return {
    key,
    name,
    hosting,
    baseUrl: moved(baseUrl, own(serviceSettings, variableOf(key, 'URL'))),
    connect: connect && {
      ...connect,
      oauth: oauth && (() => Promise.resolve(clientOf(serviceSettings, oauth))),
      appClient: oauth && app && ((fields) => appClientOf(serviceSettings, oauth, app(fields))),
    },
  };
}

function clientOf(settings: Record<string, string>, { app, ...definition }: OAuthDefinition) {
  const [idName, secretName] = [variableOf(app, 'CLIENT_ID'), variableOf(app, 'CLIENT_SECRET')];
  const [clientId, clientSecret] = [own(settings, idName), own(settings, secretName)];
  if (!clientId || !clientSecret)
    return {
      problem: phrase(
        `the operator has not set ${idName} and ${secretName}`,
        `Der Betreiber hat ${idName} und ${secretName} nicht gesetzt`,
      ),
    };
  const tenant = own(settings, variableOf(app, 'TENANT')) ?? definition.tenant;
  return { ...definition, ...endpointsOf(settings, { app, ...definition, tenant }), clientId, clientSecret };
}

function appClientOf(
  settings: Record<string, string>,
  definition: OAuthDefinition,
  { tenant, ...credentials }: AppCredentials,
): OAuthClient {
  return { ...endpointsOf(settings, { ...definition, tenant }), ...credentials };
}

function endpointsOf(settings: Record<string, string>, { app, tenant = '', ...urls }: OAuthDefinition) {
  const origin = own(settings, variableOf(app, 'OAUTH_URL'));
  const resolve = (url: string) => moved(url.replace('{tenant}', encodeURIComponent(tenant)), origin);
  return { authorizationUrl: resolve(urls.authorizationUrl), tokenUrl: resolve(urls.tokenUrl) };
}
