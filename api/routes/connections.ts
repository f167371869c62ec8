import { authorize, confirm } from '../../domain/connections/authorizing.ts';
import {
  deleteConnection,
  getConnection,
  getConnections,
  putConnection,
} from '../../domain/connections/connections.ts';
import { getServices } from '../../domain/catalog/directory.ts';
import {
  Authorization,
  AuthorizationRequest,
  Confirmation,
  Connection,
  ConnectionRequest,
  ServiceView,
} from '../../schemas/connections/connections.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { languageOf } from '../language.ts';
import { route } from '../route.ts';

export const connectionRoutes = [
  route(
    {
      method: 'get',
      path: '/services',
      summary: 'List services, with their events and how to connect',
      query: PageQuery,
      answer: pageOf(ServiceView),
    },
    ({ services, member, query, request }) => getServices(services, member, query, languageOf(request)),
  ),
  route(
    {
      method: 'get',
      path: '/connections',
      summary: 'List your connections',
      query: PageQuery,
      answer: pageOf(Connection),
    },
    ({ services, member, query }) => getConnections(services, member, query),
  ),
  route(
    {
      method: 'put',
      path: '/connections/{key}',
      summary: 'Connect an account by its key or password',
      body: ConnectionRequest,
      answer: Connection,
    },
    ({ services, member, params, body }) => putConnection(services, member, params.key, body),
  ),
  route(
    {
      method: 'post',
      path: '/connections/{key}/authorize',
      summary: 'Begin to connect an account by OAuth',
      body: AuthorizationRequest,
      answer: Authorization,
    },
    ({ services, member, params, body }) => authorize(services, member, params.key, body),
  ),
  route(
    {
      method: 'post',
      path: '/connections/{key}/confirm',
      summary: 'Finish OAuth with the code that the browser showed',
      body: Confirmation,
      answer: Connection,
    },
    ({ services, member, params, body }) => confirm(services, member, params.key, body.code),
  ),
  route(
    {
      method: 'get',
      path: '/connections/{key}',
      summary: 'Get a connection, without its secrets',
      answer: Connection,
    },
    ({ services, member, params }) => getConnection(services, member, params.key),
  ),
  route(
    { method: 'delete', path: '/connections/{key}', summary: 'Delete a connection; runs that need it stop' },
    ({ member, params }) => deleteConnection(member, params.key),
  ),
];
