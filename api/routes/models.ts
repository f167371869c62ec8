import { checkProvider } from '../../domain/models/check/check.ts';
import { getModels } from '../../domain/models/choice.ts';
import { deleteProvider, getProvider, getProviders, putProvider } from '../../domain/models/providers.ts';
import { limits } from '../../schemas/limits.ts';
import { CheckRequest, ProviderCheck } from '../../schemas/models/check.ts';
import { Model, Provider, ProviderRequest } from '../../schemas/models/providers.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import { perMinute } from '../rates.ts';
import { route } from '../route.ts';

const countCheck = perMinute(
  limits.modelChecksPerMinute,
  phrase('checks', 'Prüfungen'),
  (_request, { locals }) => String(locals.member),
);

export const modelRoutes = [
  route(
    {
      method: 'get',
      path: '/models',
      summary: 'List the models that steps can use',
      query: PageQuery,
      answer: pageOf(Model),
    },
    ({ services, member, query }) => getModels(services.environmentProvider, member, query),
  ),
  route(
    {
      method: 'get',
      path: '/providers',
      summary: 'List model providers',
      query: PageQuery,
      answer: pageOf(Provider),
    },
    ({ member, query }) => getProviders(member, query),
  ),
  route(
    {
      method: 'put',
      path: '/providers/{key}',
      summary: 'Save a provider with its models and prices',
      body: ProviderRequest,
      answer: Provider,
    },
    ({ services, member, params, body }) => putProvider(services.vault, member, params.key, body),
  ),
  route(
    { method: 'get', path: '/providers/{key}', summary: 'Get a provider', answer: Provider },
    ({ member, params }) => getProvider(member, params.key),
  ),
  route(
    {
      method: 'post',
      path: '/providers/{key}/check',
      summary: 'Try one of its models live; it is charged, and changes no setting',
      body: CheckRequest,
      answer: ProviderCheck,
    },
    async ({ services, member, params, body, request, response, stop }) => {
      await countCheck(request, response);
      return checkProvider(services, member, params.key, body, stop);
    },
  ),
  route({ method: 'delete', path: '/providers/{key}', summary: 'Delete a provider' }, ({ member, params }) =>
    deleteProvider(member, params.key),
  ),
];
