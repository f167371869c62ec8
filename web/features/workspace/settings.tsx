import { useState } from 'react';
import { Model } from '../../../schemas/models/providers.ts';
import { Workspace, type WorkspaceRequest } from '../../../schemas/workspaces/workspace.ts';
import { send } from '../../api/client.ts';
import { useAll, useChange, useGet } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox, Select, TextInput } from '../../ui/fields.tsx';
import { formatDuration } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Failed, Loaded } from '../../ui/states.tsx';

export function Settings() {
  return <Loaded query={useGet('/workspace', Workspace)}>{(saved) => <Form saved={saved} />}</Loaded>;
}

/** With the value in force, even if it is none of the usual. */
function optionsOf<T>(usual: T[], current: T, textOf: (value: T) => string = String) {
  return [...new Set([...usual, current])].map((value) => [String(value), textOf(value)] as const);
}

function Form({ saved }: { saved: Workspace }) {
  // Only what was touched is sent, so that another admin's change stays.
  const [changes, setChanges] = useState<WorkspaceRequest>({});
  const shown = { ...saved, ...changes };
  const models = useAll('/models', Model).data?.map(({ id }) => id) ?? [];
  const save = useChange(
    () => send('PUT', '/workspace', { body: changes }),
    '/workspace',
    '/account',
    '/models',
    '/credit',
  );
  const change = (part: WorkspaceRequest) => {
    save.reset();
    setChanges({ ...changes, ...part });
  };
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <TextInput required label="Name" value={shown.name} onChange={(name) => change({ name })} />
      <Select
        label={t('Time zone', 'Zeitzone')}
        hint={t('Decides when a month begins.', 'Bestimmt, wann ein Monat beginnt.')}
        value={shown.timezone}
        options={optionsOf(['UTC', ...Intl.supportedValuesOf('timeZone')], shown.timezone)}
        onChange={(timezone) => change({ timezone })}
      />
      <Select
        label={t('Default model', 'Standardmodell')}
        value={shown.defaultModel ?? ''}
        options={optionsOf(
          ['', ...models],
          shown.defaultModel ?? '',
          (id) => id || t('Automatic', 'Automatisch'),
        )}
        onChange={(id) => change({ defaultModel: id || null })}
      />
      <Select
        label={t('Embedding model', 'Embedding-Modell')}
        hint={t(
          'Lets documents be searched by meaning too.',
          'Damit werden Dokumente auch nach Bedeutung durchsucht.',
        )}
        value={shown.embeddingModel ?? ''}
        options={optionsOf(['', ...models], shown.embeddingModel ?? '', (id) => id || t('None', 'Keines'))}
        onChange={(id) => change({ embeddingModel: id || null })}
      />
      <Checkbox
        role="switch"
        label={t('EU only', 'Nur EU')}
        hint={t(
          'Publishing and running refuse every model and tool that is hosted elsewhere.',
          'Veröffentlichen und Ausführen weisen jedes Modell und Werkzeug ab, das anderswo betrieben wird.',
        )}
        value={shown.euOnly}
        onChange={(euOnly) => change({ euOnly })}
      />
      <div className="row">
        <Select
          label={t('Reminders of what waits', 'Erinnerungen an offene Einträge')}
          value={String(shown.reminders)}
          options={optionsOf([0, 1, 2, 3, 5, 10], shown.reminders)}
          onChange={(count) => change({ reminders: Number(count) })}
        />
        <Select
          label={t('Time between them', 'Abstand der Erinnerungen')}
          value={String(shown.remindAfterSeconds)}
          options={optionsOf(
            [1, 4, 24, 72, 168].map((hours) => hours * 3600),
            shown.remindAfterSeconds,
            formatDuration,
          )}
          onChange={(seconds) => change({ remindAfterSeconds: Number(seconds) })}
        />
      </div>
      <Failed error={save.error} />
      <div className="row">
        <Button type="submit" look="primary" isBusy={save.isPending}>
          {t('Save', 'Speichern')}
        </Button>
        <span role="status" className="soft">
          {save.isSuccess && t('Saved.', 'Gespeichert.')}
        </span>
      </div>
    </form>
  );
}
