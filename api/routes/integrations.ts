import { getCallersOfService } from '../../domain/agents/callers.ts';
import { getTools } from '../../domain/catalog/catalog.ts';
import {
  deleteIntegration,
  getIntegration,
  getIntegrations,
  putIntegration,
} from '../../domain/catalog/integrations.ts';
import { confirmSameService, getAddresses } from '../../domain/runs/same-service.ts';
import { Addresses, SameServiceRequest, SameServiceResult } from '../../schemas/definitions/addresses.ts';
import { Callers } from '../../schemas/definitions/callers.ts';
import { Integration, IntegrationToEdit, IntegrationView } from '../../schemas/definitions/integration.ts';
import { ToolContract } from '../../schemas/definitions/tools.ts';
import { RevisionQuery } from '../../schemas/definitions/publishing.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { languageOf } from '../language.ts';
import { readDefinitionText } from '../bodies.ts';
import { route, yamlOrJson } from '../route.ts';

export const integrationRoutes = [
  route(
    {
      method: 'get',
      path: '/integrations',
      summary: 'List integrations',
      query: PageQuery,
      answer: pageOf(IntegrationView),
    },
    ({ member, query }) => getIntegrations(member, query),
  ),
  route(
    {
      method: 'put',
      path: '/integrations/{key}',
      summary: 'Save an HTTP integration; its secrets never come back',
      query: RevisionQuery,
      rawBody: yamlOrJson(Integration),
      answer: IntegrationView,
    },
    async ({ services, member, params, query, request }) =>
      putIntegration(services.vault, member, params.key, await readDefinitionText(request), query.revision),
  ),
  route(
    { method: 'get', path: '/integrations/{key}', summary: 'Get an integration', answer: IntegrationToEdit },
    ({ member, params }) => getIntegration(member, params.key),
  ),
  route(
    { method: 'delete', path: '/integrations/{key}', summary: 'Delete an integration' },
    ({ member, params }) => deleteIntegration(member, params.key),
  ),
  route(
    {
      method: 'get',
      path: '/integrations/{key}/addresses',
      summary: "List an integration's present and former addresses",
      answer: Addresses,
    },
    ({ member, params }) => getAddresses(member, params.key),
  ),
  route(
    {
      method: 'post',
      path: '/integrations/{key}/same-service',
      summary: 'Confirm that a changed address is the same service, so that open runs go on',
      body: SameServiceRequest,
      answer: SameServiceResult,
    },
    ({ services, member, params, body }) => confirmSameService(services, member, params.key, body),
  ),
  route(
    {
      method: 'get',
      path: '/tools',
      summary: 'List the tools that steps can use',
      query: PageQuery,
      answer: pageOf(ToolContract),
    },
    ({ member, query, request }) => getTools(member, query, languageOf(request)),
  ),
  route(
    {
      method: 'get',
      path: '/services/{key}/callers',
      summary: "List the published workflows and the agents that use a service's tools",
      answer: Callers,
    },
    ({ member, params }) => getCallersOfService(member, params.key),
  ),
];
