import type { ConversationChange, ConversationSummary } from '../../../schemas/chat/conversations.ts';
import { Model } from '../../../schemas/models/providers.ts';
import { useAll } from '../../api/queries.ts';
import { Checkbox, Select } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { ConnectionsButton } from './connections.tsx';

export type Settings = Pick<ConversationSummary, 'model' | 'auto' | 'connections'>;

/** The empty value leaves the choice to the agent, or else to the workspace. */
export function ModelSelect(props: {
  value: string;
  onChange: (id: string) => void;
  isLabelHidden?: boolean;
}) {
  const { data = [], error } = useAll('/models', Model);
  const ids = new Set([...data.filter(({ isAllowed }) => isAllowed).map(({ id }) => id), props.value]);
  ids.delete('');
  return (
    <Select
      {...props}
      label={t('Model', 'Modell')}
      problem={error?.message}
      options={[['', t('Automatic', 'Automatisch')], ...[...ids].map((id) => [id, id] as const)]}
    />
  );
}

export function SettingFields({
  model,
  auto,
  connections,
  onChange,
}: Settings & { onChange: (change: ConversationChange) => void }) {
  return (
    <>
      <ConnectionsButton chosen={connections} onChange={(chosen) => onChange({ connections: chosen })} />
      <ModelSelect isLabelHidden value={model ?? ''} onChange={(id) => onChange({ model: id || null })} />
      <Checkbox
        role="switch"
        label={t('Auto mode', 'Auto-Modus')}
        value={auto}
        onChange={(isOn) => onChange({ auto: isOn })}
      />
    </>
  );
}

export const autoNote = t(
  'Auto mode: the agent writes without asking, unless its definition demands an approval or outside content may have chosen the destination.',
  'Auto-Modus: Der Agent schreibt ohne Rückfrage, außer seine Definition verlangt eine Freigabe oder Inhalte von außen könnten das Ziel bestimmt haben.',
);
