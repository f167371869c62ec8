import { isJsonObject, own, type Json } from '../../../schemas/json.ts';
import { toolTitle } from '../../../schemas/waits/tool-titles.ts';
import { labelsOfDetails } from '../../../schemas/workspaces/audit-labels.ts';
import { namedDetails, type AuditEntry } from '../../../schemas/workspaces/audit.ts';
import { Naming, Value } from '../../content/value.tsx';
import { formatTime } from '../../ui/format.ts';
import { language, t } from '../../ui/language.ts';
import { useWorkflowNames } from '../runs/workflow-names.ts';
import { accessTitles } from '../workflows/list/badges.tsx';
import { roles } from './member-dialogs.tsx';
import { tiers } from './provider-dialog.tsx';

/** The words for the codes that a detail can hold. */
const words: Record<string, Record<string, string>> = {
  access: { ...accessTitles, library: t('Library', 'Bibliothek') },
  hosting: { eu: 'EU', worldwide: t('Worldwide', 'Weltweit') },
  role: roles,
  tier: tiers,
};

export function AuditDetails({ entry }: { entry: AuditEntry }) {
  const { nameOf } = useWorkflowNames();

  function worded(value: Json, key = ''): Json {
    if (isJsonObject(value) && (key === '' || key === 'before'))
      return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, worded(part, name)]));
    if (typeof value !== 'string') return value;
    if (key === 'workflow') return nameOf(value);
    if (key === 'until') return formatTime(value);
    // The exact name stays, since a workspace's own tool can take that of a built-in one.
    if (key === 'tool') return `${toolTitle(value, { language })} · ${value}`;
    return own(own(words, key) ?? {}, value) ?? value;
  }

  return (
    <Naming value={{ name: 'details', labels: labelsOfDetails(entry, language) }}>
      <Value value={worded(namedDetails(entry))} />
    </Naming>
  );
}
