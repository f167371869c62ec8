import { createServiceAccount } from '../../domain/workspaces/members.ts';
import { deleteRow, getRows, getTables } from '../../domain/workspaces/records.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { Member, ServiceAccount, ServiceAccountRequest } from '../../schemas/workspaces/members.ts';
import { Row, Table } from '../../schemas/workspaces/records.ts';
import { route } from '../route.ts';

export const workspaceRoutes = [
  route(
    { method: 'get', path: '/me', summary: 'Get the member for whom the key acts', answer: Member },
    ({ member }) => Promise.resolve(member),
  ),
  route(
    {
      method: 'post',
      path: '/service-accounts',
      summary: 'Add a member with a key of its own',
      body: ServiceAccountRequest,
      status: 201,
      answer: ServiceAccount,
    },
    ({ member, body }) => createServiceAccount(member, body),
  ),
  route(
    {
      method: 'get',
      path: '/records',
      summary: 'List the tables of the records tool',
      query: PageQuery,
      answer: pageOf(Table),
    },
    ({ member, query }) => getTables(member, query),
  ),
  route(
    {
      method: 'get',
      path: '/records/{table}',
      summary: 'List the rows of a table',
      query: PageQuery,
      answer: pageOf(Row),
    },
    ({ member, params, query }) => getRows(member, params.table, query),
  ),
  route({ method: 'delete', path: '/records/{table}/{id}', summary: 'Delete a row' }, ({ member, params }) =>
    deleteRow(member, params.table, params.id),
  ),
];
