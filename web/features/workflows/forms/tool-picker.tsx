import { useState } from 'react';
import { ServiceView } from '../../../../schemas/connections/connections.ts';
import { ToolContract } from '../../../../schemas/definitions/tools.ts';
import { splitToolName, toolTitle } from '../../../../schemas/waits/tool-titles.ts';
import { makesFile } from '../../../../schemas/written-files.ts';
import { useAll } from '../../../api/queries.ts';
import { HostingBadge } from '../../../content/status.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { TextInput } from '../../../ui/fields.tsx';
import { language, t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { Hint } from './parts/hint.tsx';
import styles from './parts/parts.module.css';

export const useTools = () => useAll('/tools', ToolContract);

/** Empty for a workspace's own tool that has no title. */
export function titleOfTool({ name, titles, endpoint }: ToolContract): string {
  const hasTitle = titles || endpoint.type === 'builtin' || endpoint.type === 'service';
  return hasTitle ? toolTitle(name, { language }, titles) : '';
}

export function ToolLabels({ tool }: { tool: ToolContract | undefined }) {
  if (!tool) return null;
  return (
    <>
      {tool.readOnly ? (
        <Badge tone="info">
          {makesFile(tool) ? t('Makes a file', 'Erstellt eine Datei') : t('Reads', 'Liest')}
        </Badge>
      ) : (
        <Badge tone="warn">{t('Writes', 'Schreibt')}</Badge>
      )}{' '}
      <HostingBadge hosting={tool.hosting} />
    </>
  );
}

/** The headings that come before those of the services, in this order. */
const firstGroups = [t('Your own tools', 'Eigene Werkzeuge'), t('In Stellwerk', 'In Stellwerk')] as const;

function groupOf({ name, endpoint }: ToolContract, services: ServiceView[]): string {
  if (endpoint.type === 'builtin') return firstGroups[1];
  if (endpoint.type !== 'service') return firstGroups[0];
  const [key] = splitToolName(name);
  return services.find((service) => service.key === key)?.name ?? key;
}

interface PickerProps {
  taken?: string[];
  onPick: (tool: ToolContract) => void;
  onClose: () => void;
}

export function ToolPicker({ taken = [], onPick, onClose }: PickerProps) {
  const [tools, [search, setSearch]] = [useTools(), useState('')];
  const services = useAll('/services', ServiceView).data ?? [];
  const words = search.toLowerCase().split(/\s+/);
  const found = tools.data?.filter(
    (tool) =>
      !taken.includes(tool.name) &&
      words.every((word) =>
        `${groupOf(tool, services)} ${titleOfTool(tool)} ${tool.name} ${tool.description}`
          .toLowerCase()
          .includes(word),
      ),
  );
  const toolsIn = (heading: string) => found?.filter((tool) => groupOf(tool, services) === heading) ?? [];
  const sorted = found?.map((tool) => groupOf(tool, services)).sort() ?? [];
  const headings = [...new Set([...firstGroups, ...sorted])].filter((each) => sorted.includes(each));
  return (
    <Dialog isWide title={t('Choose a tool', 'Werkzeug wählen')} onClose={onClose}>
      <TextInput
        type="search"
        label={t('Search tools', 'Werkzeuge suchen')}
        value={search}
        onChange={setSearch}
      />
      <div className={styles.tools}>
        <Loaded
          query={{ ...tools, data: found }}
          empty={<p className="soft">{t('No tool matches.', 'Kein Werkzeug passt.')}</p>}
        >
          {() =>
            headings.map((heading) => (
              <section key={heading} aria-label={heading}>
                <h3>{heading}</h3>
                {toolsIn(heading).map((tool) => (
                  <button
                    key={tool.name}
                    type="button"
                    className={styles.tool}
                    onClick={() => {
                      onPick(tool);
                      onClose();
                    }}
                  >
                    <span className="row">
                      {titleOfTool(tool)} <code>{tool.name}</code> <ToolLabels tool={tool} />
                    </span>
                    <span className={styles.brief}>
                      <Hint text={tool.description} />
                    </span>
                  </button>
                ))}
              </section>
            ))
          }
        </Loaded>
      </div>
    </Dialog>
  );
}
