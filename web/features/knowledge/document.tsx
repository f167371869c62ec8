import { useState } from 'react';
import { useLocation } from 'wouter';
import { keyFrom } from '../../../compiler/skill-file.ts';
import { DocumentView } from '../../../schemas/knowledge/documents.ts';
import { path } from '../../api/client.ts';
import { upload } from '../../api/files.ts';
import { useSaved } from '../../api/saved.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { Checkbox, Field, TextArea, TextInput } from '../../ui/fields.tsx';
import { formatCount } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { useLeaveGuard } from '../../ui/leave-guard.ts';
import { Badge, Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { KeyInput, SavingForm, useSaving } from './editing.tsx';
import styles from './knowledge.module.css';
import { places } from './places.ts';

export function NewDocument() {
  return (
    <Page width="narrow" title={t('New document', 'Neues Dokument')} back={places.documents}>
      <Editor />
    </Page>
  );
}

export function DocumentPage({ document }: { document: string }) {
  const [, go] = useLocation();
  const route = path`/documents/${document}`;
  const query = useSaved(route, DocumentView);
  const { title = document, sections, mayEdit, embedding } = query.data ?? {};
  const remove = mayEdit && (
    <DeleteButton route={route} name={title} onDeleted={() => go(places.documents.to)}>
      {t(
        'Agents and workflows go on without it.',
        'Agenten und Workflows arbeiten ohne dieses Dokument weiter.',
      )}
    </DeleteButton>
  );
  const count = sections !== undefined && (
    <Badge>
      {t('Sections', 'Abschnitte')}: {formatCount(sections)}
    </Badge>
  );
  return (
    <Page width="narrow" title={title} badges={count} back={places.documents} actions={remove}>
      {embedding?.problem && <Notice tone="warn">{read(embedding.problem)}</Notice>}
      <Loaded query={query}>
        {(saved) =>
          saved.mayEdit ? (
            <Editor saved={saved} />
          ) : (
            <p className={`panel ${styles.text ?? ''}`}>{saved.text}</p>
          )
        }
      </Loaded>
    </Page>
  );
}

function Editor({ saved }: { saved?: DocumentView }) {
  const [typedKey, setKey] = useState(saved?.key);
  const [typedTitle, setTitle] = useState(saved?.title);
  const [text, setText] = useState(saved?.text ?? '');
  const [file, setFile] = useState<File>();
  const [isShared, setShared] = useState(saved?.access === 'workspace');
  const title = typedTitle ?? file?.name.replace(/(?<=.)\.\w+$/, '') ?? '';
  const key = typedKey ?? keyFrom(title);
  useLeaveGuard([typedKey, title, text, file?.name, isShared]);
  const saving = useSaving({
    collection: '/documents',
    key,
    saved,
    back: places.documents.to,
    body: async () => ({
      title,
      access: isShared ? 'workspace' : 'private',
      ...(file ? { file: (await upload(file)).id } : { text }),
    }),
  });
  return (
    <SavingForm saving={saving}>
      <div className="panel stack">
        {file ? (
          <div className="row apart">
            <span>
              {t('The text is taken from', 'Der Text stammt aus')} <strong>{file.name}</strong>
            </span>
            <Button autoFocus onClick={() => setFile(undefined)}>
              {t('Remove the file', 'Datei entfernen')}
            </Button>
          </div>
        ) : (
          <Field
            label={
              saved ? t('Replace the text with a file', 'Text durch eine Datei ersetzen') : t('File', 'Datei')
            }
            hint={t('Only its text is kept.', 'Nur ihr Text bleibt erhalten.')}
          >
            {(control) => (
              <input {...control} type="file" onChange={({ target }) => setFile(target.files?.[0])} />
            )}
          </Field>
        )}
        <TextInput
          required
          label={t('Title', 'Titel')}
          value={title}
          onChange={setTitle}
          problem={saving.problemAt('title')}
        />
        <KeyInput value={key} onChange={setKey} readOnly={!!saved} problem={saving.problemAt('key')} />
        {!file && (
          <TextArea
            required
            label="Text"
            hint={t(
              'It is cut into sections at Markdown headings.',
              'Er wird an Markdown-Überschriften in Abschnitte geteilt.',
            )}
            problem={saving.problemAt('text')}
            value={text}
            onChange={setText}
          />
        )}
        <Checkbox
          role="switch"
          label={t('Shared', 'Geteilt')}
          hint={t(
            'All builders can read and attach it.',
            'Alle, die Workflows bauen, können es lesen und anhängen.',
          )}
          value={isShared}
          onChange={setShared}
        />
      </div>
    </SavingForm>
  );
}
