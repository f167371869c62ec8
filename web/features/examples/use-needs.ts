import { Connection, ServiceView } from '../../../schemas/connections/connections.ts';
import { IntegrationView } from '../../../schemas/definitions/integration.ts';
import { Installation, WorkflowSummary } from '../../../schemas/definitions/publishing.ts';
import { Model } from '../../../schemas/models/providers.ts';
import { Table } from '../../../schemas/records/tables.ts';
import { splitToolName } from '../../../schemas/waits/tool-titles.ts';
import { useAll } from '../../api/queries.ts';
import { t } from '../../ui/language.ts';
import { integrations, namesakesOf, titleOf, type Example } from './library.ts';

export interface Need {
  kind: 'model' | 'connection' | 'integration' | 'table' | 'workflow';
  key: string;
  title: string;
  isThere: boolean;
  /** The example's tools that an integration of the workspace's own making does not have. */
  lacks?: string[];
}

/** Tables and called workflows come with the example. All else takes a person. */
export const comesAlong = ({ kind }: Need): boolean => kind === 'table' || kind === 'workflow';

export interface Standing {
  needs: Need[];
  workflow?: WorkflowSummary;
  installation?: Installation;
  namesakes: WorkflowSummary[];
}

/** How far each example is set up in this workspace, as a query for `Loaded`. */
export function useStandings() {
  const queries = [
    useAll('/models', Model),
    useAll('/services', ServiceView),
    useAll('/connections', Connection),
    useAll('/integrations', IntegrationView),
    useAll('/records', Table),
    useAll('/workflows', WorkflowSummary),
    useAll('/installations', Installation),
  ] as const;
  const [models, services, connections, saved, tables, workflows, installations] = queries;

  function needOfService(key: string, tools: string[]): Need {
    const integration = integrations.find((part) => part.key === key);
    if (integration) {
      const there = saved.data?.find((each) => each.key === key);
      const wanted = tools.map(splitToolName).flatMap(([service, name]) => (service === key ? name : []));
      const lacks = there && wanted.filter((name) => !Object.hasOwn(there.tools, name));
      return { kind: 'integration', key, title: titleOf(integration), isThere: !!there, lacks };
    }
    const title = services.data?.find((service) => service.key === key)?.name ?? key;
    const isThere = !!connections.data?.some((each) => each.service === key && each.status === 'connected');
    return { kind: 'connection', key, title, isThere };
  }

  function standingOf(example: Example): Standing {
    const { key, needs } = example;
    const hasModel = !!models.data?.some(({ isDefault, isAllowed }) => isDefault && isAllowed);
    const model: Need = { kind: 'model', key: '', title: t('Model', 'Modell'), isThere: hasModel };
    return {
      namesakes: namesakesOf(example, workflows.data ?? []),
      workflow: workflows.data?.find((each) => each.key === key),
      installation: installations.data?.find(({ workflow }) => workflow === key),
      needs: [
        ...(needs.model ? [model] : []),
        ...needs.services.map((service) => needOfService(service, needs.tools)),
        ...needs.tables.map((name): Need => ({
          kind: 'table',
          key: name,
          title: name,
          isThere: !!tables.data?.some((table) => table.name === name),
        })),
        ...needs.called.map((part): Need => ({
          kind: 'workflow',
          key: part.key,
          title: titleOf(part),
          isThere: !!workflows.data?.some((each) => each.key === part.key),
        })),
      ],
    };
  }

  return {
    data: queries.every(({ data }) => data) ? standingOf : undefined,
    error: queries.find(({ error }) => error)?.error ?? null,
    refetch: () => Promise.all(queries.map(({ refetch }) => refetch())),
  };
}
