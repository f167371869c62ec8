import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { keyFrom, readSkillFile } from '../../../compiler/skill-file.ts';
import { SkillView } from '../../../schemas/knowledge/skills.ts';
import { describeBytes, limits } from '../../../schemas/limits.ts';
import { path, send } from '../../api/client.ts';
import { saveAs } from '../../api/files.ts';
import { useSaved } from '../../api/saved.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { Checkbox, Field, TextArea, TextInput } from '../../ui/fields.tsx';
import { read, t } from '../../ui/language.ts';
import { useLeaveGuard } from '../../ui/leave-guard.ts';
import { Page } from '../../ui/page.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { KeyInput, SavingForm, useSaving } from './editing.tsx';
import styles from './knowledge.module.css';
import { places } from './places.ts';

export function NewSkill() {
  return (
    <Page width="narrow" title={t('New skill', 'Neuer Skill')} back={places.skills}>
      <Editor />
    </Page>
  );
}

export function SkillPage({ skill }: { skill: string }) {
  const [, go] = useLocation();
  const route = path`/skills/${skill}`;
  const query = useSaved(route, SkillView);
  const exporting = useMutation({
    mutationFn: async () => saveAs('SKILL.md', await (await send('GET', `${route}/SKILL.md`)).blob()),
  });
  const actions = query.data && (
    <>
      <Button icon={Download} isBusy={exporting.isPending} onClick={() => exporting.mutate()}>
        {t('Export SKILL.md', 'SKILL.md exportieren')}
      </Button>
      {query.data.mayEdit && (
        <DeleteButton route={route} name={query.data.name} onDeleted={() => go(places.skills.to)}>
          {t('Agents and workflows go on without it.', 'Agenten und Workflows arbeiten ohne ihn weiter.')}
        </DeleteButton>
      )}
    </>
  );
  return (
    <Page width="narrow" title={query.data?.name ?? skill} back={places.skills} actions={actions}>
      <Failed error={exporting.error} />
      <Loaded query={query}>
        {(saved) =>
          saved.mayEdit ? (
            <Editor saved={saved} />
          ) : (
            <>
              <p className="soft">{saved.description}</p>
              <p className={`panel ${styles.text ?? ''}`}>{saved.text}</p>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

async function skillIn(file: File) {
  const most = describeBytes(limits.definitionBytes);
  if (file.size > limits.definitionBytes)
    throw new Error(t(`The file is larger than ${most}.`, `Die Datei ist größer als ${most}.`));
  const source = await file.text();
  if (source.includes('\ufffd'))
    throw new Error(
      t(
        'Save the file as UTF-8 and choose it again.',
        'Speichern Sie die Datei als UTF-8, und wählen Sie sie erneut.',
      ),
    );
  const parsed = readSkillFile(source);
  if (!parsed.ok) throw new Error(parsed.problems.map(({ message }) => read(message)).join(' '));
  return parsed.value;
}

function Editor({ saved }: { saved?: SkillView }) {
  const [typedKey, setKey] = useState(saved?.key);
  const [name, setName] = useState(saved?.name ?? '');
  const [description, setDescription] = useState(saved?.description ?? '');
  const [text, setText] = useState(saved?.text ?? '');
  const [isShared, setShared] = useState(saved?.access === 'library');
  const key = typedKey ?? keyFrom(name);
  useLeaveGuard([typedKey, name, description, text, isShared]);
  const saving = useSaving({
    collection: '/skills',
    key,
    saved,
    back: places.skills.to,
    body: () => ({ name, description, text, access: isShared ? 'library' : 'private' }),
  });
  // It only fills the form, since a skill counts as instructions and should be read first.
  const importing = useMutation({
    mutationFn: skillIn,
    onSuccess(file) {
      setKey(saved?.key ?? file.key);
      setName(file.name ?? name);
      setDescription(file.description ?? '');
      setText(file.text.trim());
    },
  });
  return (
    <SavingForm saving={saving}>
      <div className="panel">
        <Field
          label={t('Import a SKILL.md', 'SKILL.md importieren')}
          hint={t(
            'It fills this form. Read it before you save: a model will follow it.',
            'Sie füllt dieses Formular. Lesen Sie sie vor dem Speichern: Ein Modell wird ihr folgen.',
          )}
          problem={importing.error?.message}
        >
          {(control) => (
            <input
              {...control}
              type="file"
              accept=".md,.txt"
              onChange={({ target }) => {
                if (target.files?.[0]) importing.mutate(target.files[0]);
                target.value = '';
              }}
            />
          )}
        </Field>
      </div>
      <div className="panel stack">
        <TextInput required label="Name" value={name} onChange={setName} problem={saving.problemAt('name')} />
        <KeyInput value={key} onChange={setKey} readOnly={!!saved} problem={saving.problemAt('key')} />
        <TextArea
          required
          label={t('When to use it', 'Wann er passt')}
          hint={t(
            'The model always sees this, and fetches the instructions when it fits.',
            'Das sieht das Modell immer. Die Anleitung holt es sich, wenn es passt.',
          )}
          problem={saving.problemAt('description')}
          value={description}
          onChange={setDescription}
        />
        <TextArea
          required
          label={t('Instructions', 'Anleitung')}
          hint="Markdown"
          problem={saving.problemAt('text')}
          value={text}
          onChange={setText}
        />
        <Checkbox
          role="switch"
          label={t('In the library', 'In der Bibliothek')}
          hint={t(
            "All builders can attach it, and every member's chat without an agent follows it.",
            'Alle, die Workflows bauen, können ihn anhängen, und jeder Chat ohne Agenten folgt ihm.',
          )}
          value={isShared}
          onChange={setShared}
        />
      </div>
    </SavingForm>
  );
}
