import { useState } from 'react';
import { useLocation } from 'wouter';
import { toYaml } from '../../../../compiler/yaml/rewrite.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { FormDialog } from '../../../ui/dialog.tsx';
import { Select, TextInput } from '../../../ui/fields.tsx';
import { locale, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { examples, findExample, sourceOf, titleOf } from '../../examples/library.ts';
import { createDraft, unlessTaken, workspaceZone } from '../../examples/set-up.ts';

const keyFor = (name: string) =>
  name
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .normalize('NFKD')
    .replace(/([aou])\u0308/g, '$1e')
    .match(/[a-z\d\p{M}]+/gu)
    ?.join('-')
    .replace(/\p{M}/gu, '')
    .slice(0, 64) ?? '';

/** Without a locale, a German letter would say €130.50. */
const formats: JsonObject = locale.startsWith('en') ? {} : { locale };

/** No example can have this key. */
const described = '_described';

export default function NewWorkflow({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const [start, setStart] = useState('');
  const example = findExample(start);
  const [typedName, setName] = useState<string>();
  const [typedKey, setKey] = useState<string>();
  const name = typedName ?? example?.title ?? '';
  const key = typedKey?.trim() ?? (example && typedName === undefined ? example.key : keyFor(name));
  const called = example?.needs.called ?? [];
  const creating = useChange(async () => {
    const zone = await workspaceZone();
    const named = { key, name: name.trim(), ...zone };
    const source = example
      ? sourceOf(example, named)
      : toYaml({ ...named, ...formats, trigger: { type: 'manual' }, steps: [] });
    await createDraft(key, source);
    for (const other of called) await createDraft(other.key, sourceOf(other, zone)).catch(unlessTaken);
    navigate(path`/workflows/${key}/edit` + (start === described ? '?describe' : ''));
  }, '/workflows');
  return (
    <FormDialog
      title={t('New workflow', 'Neuer Workflow')}
      action={t('Create', 'Anlegen')}
      change={creating}
      onClose={onClose}
    >
      <TextInput required label="Name" maxLength={200} value={name} onChange={setName} />
      <TextInput
        required
        label={t('Key', 'Schlüssel')}
        hint={t(
          'Names it in addresses and in other workflows. It cannot be changed.',
          'Benennt den Workflow in Adressen und anderen Workflows. Der Schlüssel lässt sich nicht ändern.',
        )}
        value={key}
        onChange={setKey}
      />
      <Select
        label={t('Start from', 'Ausgangspunkt')}
        hint={example?.sentence}
        value={start}
        options={[
          ['', t('An empty workflow', 'Leerer Workflow')],
          [described, t('A description in your own words', 'Eine Beschreibung in eigenen Worten')],
          ...examples.map((each) => [each.key, each.title] as const),
        ]}
        onChange={setStart}
      />
      {called.length > 0 && (
        <Notice>
          {t(
            'It calls these workflows, which are added as drafts if they are missing. Publish them first:',
            'Er ruft diese Workflows auf, die als Entwurf angelegt werden, falls sie fehlen. Veröffentlichen Sie sie zuerst:',
          )}{' '}
          {called.map(titleOf).join(', ')}
        </Notice>
      )}
    </FormDialog>
  );
}
