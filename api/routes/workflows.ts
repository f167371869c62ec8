import { getCallersOfWorkflow } from '../../domain/agents/callers.ts';
import {
  getInstallation,
  getInstallations,
  install,
  rotateAddress,
  uninstall,
} from '../../domain/installations/installations.ts';
import { getVersion, getVersions, publish } from '../../domain/definitions/versions.ts';
import {
  deleteWorkflow,
  getWorkflow,
  getWorkflows,
  putWorkflow,
} from '../../domain/definitions/workflows.ts';
import { getServedWorkflows } from '../../domain/mcp-serving/offers.ts';
import { getScheduleTimes } from '../../domain/installations/schedule-times.ts';
import { retryUnreadEvents } from '../../domain/installations/unread-events.ts';
import { Callers } from '../../schemas/definitions/callers.ts';
import {
  Draft,
  Installation,
  InstallationRequest,
  Publication,
  RevisionQuery,
  Version,
  WorkflowSummary,
} from '../../schemas/definitions/publishing.ts';
import { Workflow } from '../../schemas/definitions/workflow.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { ServedWorkflow } from '../../schemas/runs/mcp-serving.ts';
import { ScheduleTimes, TimesQuery } from '../../schemas/triggers/times.ts';
import { readDefinitionText } from '../bodies.ts';
import { route, yamlOrJson } from '../route.ts';

export const workflowRoutes = [
  route(
    {
      method: 'get',
      path: '/workflows',
      summary: 'List workflows',
      query: PageQuery,
      answer: pageOf(WorkflowSummary),
    },
    ({ member, query }) => getWorkflows(member, query),
  ),
  route(
    {
      method: 'put',
      path: '/workflows/{key}',
      summary: 'Save a draft, even an unfinished one, and get its problems',
      query: RevisionQuery,
      rawBody: yamlOrJson(Workflow),
      answer: Draft,
    },
    async ({ services, member, params, query, request }) =>
      putWorkflow(services, member, params.key, await readDefinitionText(request), query.revision),
  ),
  route(
    { method: 'get', path: '/workflows/{key}', summary: 'Get a draft', answer: Draft },
    ({ services, member, params }) => getWorkflow(services, member, params.key),
  ),
  route(
    {
      method: 'delete',
      path: '/workflows/{key}',
      summary: 'Delete a workflow and its installations; its runs stay',
    },
    ({ member, params }) => deleteWorkflow(member, params.key),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{key}/callers',
      summary: 'List the workflows and agents that call it',
      answer: Callers,
    },
    ({ member, params }) => getCallersOfWorkflow(member, params.key),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{key}/publish',
      summary: 'Publish the draft',
      query: RevisionQuery,
      status: 201,
      answer: Publication,
    },
    ({ services, member, params, query }) => publish(services, member, params.key, query.revision),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{key}/versions',
      summary: 'List versions',
      query: PageQuery,
      answer: pageOf(Version),
    },
    ({ member, params, query }) => getVersions(member, params.key, query),
  ),
  route(
    { method: 'get', path: '/workflows/{key}/versions/{version}', summary: 'Get a version', answer: Version },
    ({ member, params }) => getVersion(member, params.key, params.version),
  ),
  route(
    {
      method: 'put',
      path: '/workflows/{key}/installation',
      summary: 'Install a version for yourself',
      body: InstallationRequest,
      answer: Installation,
    },
    ({ services, member, params, body }) => install(services, member, params.key, body),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{key}/installation',
      summary: 'Get your installation',
      answer: Installation,
    },
    ({ services, member, params }) => getInstallation(services, member, params.key),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{key}/installation/times',
      summary: 'List the times of its schedule',
      query: TimesQuery,
      answer: ScheduleTimes,
    },
    ({ member, params, query }) => getScheduleTimes(member, params.key, query),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{key}/installation/rotate',
      summary: 'Replace the address of its webhook or public form',
      answer: Installation,
    },
    ({ services, member, params }) => rotateAddress(services, member, params.key),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{key}/installation/retry-events',
      summary: 'Have the next poll try the events again that could not be loaded',
    },
    ({ member, params }) => retryUnreadEvents(member, params.key),
  ),
  route(
    { method: 'delete', path: '/workflows/{key}/installation', summary: 'Remove your installation' },
    ({ member, params }) => uninstall(member, params.key),
  ),
  route(
    {
      method: 'get',
      path: '/installations',
      summary: 'List your installations',
      query: PageQuery,
      answer: pageOf(Installation),
    },
    ({ services, member, query }) => getInstallations(services, member, query),
  ),
  route(
    {
      method: 'get',
      path: '/mcp-tools',
      summary: 'List which of your installations an MCP client can start, and why not the others',
      query: PageQuery,
      answer: pageOf(ServedWorkflow),
    },
    ({ member, query }) => getServedWorkflows(member, query),
  ),
];
