import { Callers } from '../../schemas/definitions/callers.ts';
import { path } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { locale, t } from '../ui/language.ts';
import { Notice } from '../ui/notice.tsx';
import { Failed, Loading } from '../ui/states.tsx';

// These say which workflows and agents a deletion would affect.

export function WorkflowCallers({ workflow }: { workflow: string }) {
  return (
    <Warning
      route={path`/workflows/${workflow}/callers`}
      ofWorkflows={(list) =>
        t(
          `Other workflows call it: ${list}. Their published versions go on running the version that they have. They cannot be published again while they call it.`,
          `Andere Workflows rufen ihn auf: ${list}. Deren veröffentlichte Versionen führen weiter die Version aus, die sie haben. Solange sie ihn aufrufen, lassen sie sich nicht neu veröffentlichen.`,
        )
      }
      ofAgents={(list) =>
        t(
          `These agents can then no longer start it: ${list}.`,
          `Diese Agenten können ihn dann nicht mehr starten: ${list}.`,
        )
      }
    />
  );
}

export function ServiceCallers({ service }: { service: string }) {
  return (
    <Warning
      route={path`/services/${service}/callers`}
      ofWorkflows={(list) =>
        t(`These workflows use its tools: ${list}.`, `Diese Workflows nutzen die Werkzeuge: ${list}.`)
      }
      ofAgents={(list) =>
        t(`These agents use its tools: ${list}.`, `Diese Agenten nutzen die Werkzeuge: ${list}.`)
      }
    />
  );
}

type Sentence = (list: string) => string;

function Warning({
  route,
  ofWorkflows,
  ofAgents,
}: {
  route: string;
  ofWorkflows: Sentence;
  ofAgents: Sentence;
}) {
  const { data, error } = useGet(route, Callers);
  if (!data) return error ? <Failed error={error} /> : <Loading />;
  const workflows = listOf(data.workflows, data.hidden);
  const agents = listOf(data.agents, data.hiddenAgents);
  if (!workflows && !agents) return null;
  return (
    <Notice tone="warn">
      {workflows && <p>{ofWorkflows(workflows)}</p>}
      {agents && <p>{ofAgents(agents)}</p>}
    </Notice>
  );
}

function listOf(shown: { name: string }[], hidden: number): string {
  const names = shown.map(({ name }) => name);
  if (hidden > 0) names.push(t(`${hidden} that you cannot see`, `${hidden} für Sie nicht sichtbar`));
  return new Intl.ListFormat(locale).format(names);
}
