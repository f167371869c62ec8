import { useIsMutating, useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { createContext, use, useState } from 'react';
import { FileRef, type FormField } from '../../schemas/definitions/fields.ts';
import { editableItems } from '../../schemas/definitions/item-inputs.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own, parseJson, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeProblems, formatPath, isWithin, type Path } from '../../schemas/problems.ts';
import type { WaitField } from '../../schemas/waits/description.ts';
import { ApiError } from '../api/client.ts';
import { uploadEach } from '../api/files.ts';
import { IconButton } from '../ui/button.tsx';
import { Checkbox, Field, Select, TextArea, TextInput } from '../ui/fields.tsx';
import { formatExactly } from '../ui/format.ts';
import { read, t } from '../ui/language.ts';
import { Notice } from '../ui/notice.tsx';
import { Failed } from '../ui/states.tsx';
import { forPeople } from './built-in-fields.ts';
import { ItemList } from './item-list.tsx';
import { Origins } from './status.tsx';
import { FileLink } from './value.tsx';

type ShownField = FormField & Partial<Pick<WaitField, 'maxLength' | 'example'>> & { path?: Path };

interface FormFieldsProps {
  fields: Record<string, ShownField>;
  values: JsonObject;
  onChange: (values: JsonObject) => void;
  /** The refusal of the last try, whose problems are shown at their fields. */
  error?: Error | null;
  origins?: Record<string, string[]>;
}

const problemsOf = (error?: Error | null) => (error instanceof ApiError ? error.problems : []);

/** Where the request has the field's value, and so where a refusal reports its problem. */
const pathOf = (name: string, { path = ['input', name] }: ShownField): Path => path;

function problemOf(name: string, field: ShownField, error?: Error | null): string | undefined {
  const problem = problemsOf(error).find(({ path }) => path === formatPath(pathOf(name, field)));
  return problem && read(problem.message);
}

/** A refusal, unless the fields already show all of it. */
export function FormFailed({ fields, error }: { fields: FormFieldsProps['fields']; error: Error | null }) {
  const paths = Object.entries(fields).map(([name, field]) => formatPath(pathOf(name, field)));
  const problems = problemsOf(error);
  if (problems.length === 0 || problems.some(({ path }) => !paths.some((parent) => isWithin(path, parent))))
    return <Failed error={error} />;
  return (
    <Notice tone="bad">{t('Correct the marked fields.', 'Korrigieren Sie die markierten Felder.')}</Notice>
  );
}

/** The form of a workflow or of a wait. What is typed goes to the server as text, which reads it as people type it. */
export function FormFields({ fields, values, onChange, error, origins = {} }: FormFieldsProps) {
  const shown = Object.entries(fields).map(([name, field]) => [name, forPeople(name, field)] as const);
  return shown.map(([name, field]) => (
    <Entry
      key={name}
      field={field}
      value={own(values, name) ?? null}
      onChange={(value) => onChange({ ...values, [name]: value })}
      problem={problemOf(name, field, error)}
      path={pathOf(name, field)}
      error={error}
      label={
        <>
          {field.label ?? name}{' '}
          {!field.required && <span className="soft">({t('optional', 'optional')})</span>}{' '}
          <Origins origins={own(origins, name)} />
        </>
      }
    />
  ));
}

interface EntryProps {
  field: ShownField;
  label: React.ReactNode;
  value: Json;
  onChange: (value: Json) => void;
  problem?: string;
  path: Path;
  error?: Error | null;
}

/** A number such as 1.428 would have two readings as text, so a zero is added. */
function textOf(value: Json): string {
  if (value === null || typeof value === 'string') return value ?? '';
  if (typeof value !== 'number') return stringifyJson(value);
  return formatExactly(value).replace(/^-?[1-9]\d{0,2}[.,]\d{3}$/, '$&0');
}

/** A text box does not show them, and they would be sent all the same. */
function hiddenIn(text: string): string | undefined {
  const spelt = escapeHidden(text);
  return spelt === text
    ? undefined
    : `${t('With its hidden characters', 'Mit den versteckten Zeichen')}: ${spelt}`;
}

function Entry(props: EntryProps) {
  const { field, label, value, onChange, problem } = props;
  const text = textOf(value);
  const common = { label, problem, hint: hiddenIn(text) ?? field.description, onChange, value: text };
  // A list would show a value that it lacks as none, and still send it.
  const optionsOf = (known: [string, string][]) => {
    const listed: [string, string][] = [['', '–'], ...known];
    return listed.some(([each]) => each === text) ? listed : [...listed, [text, text] as const];
  };
  switch (field.type) {
    case 'file':
    case 'files':
      return <Files {...props} />;
    case 'list':
      return <ListEntry {...props} />;
    case 'json':
      return <JsonEntry {...props} />;
    case 'boolean':
      if (field.mustBeTrue) return <Checkbox {...common} value={value === true} />;
      return (
        <Select
          {...common}
          options={optionsOf([
            ['true', t('Yes', 'Ja')],
            ['false', t('No', 'Nein')],
          ])}
        />
      );
    case 'choice':
      return (
        <Select {...common} options={optionsOf((field.options ?? []).map((option) => [option, option]))} />
      );
    case 'date':
      // A date box would show any other text as empty, and still send it.
      return <TextInput {...common} type={/^(\d{4}-\d\d-\d\d)?$/.test(common.value) ? 'date' : 'text'} />;
    case 'number':
      return <TextInput {...common} inputMode="decimal" />;
    case 'email':
      return <TextInput {...common} inputMode="email" />;
    case 'iban':
      return <TextInput {...common} autoCapitalize="characters" autoCorrect="off" spellCheck={false} />;
    case 'text': {
      const Box = field.multiline || text.includes('\n') ? TextArea : TextInput;
      return <Box {...common} maxLength={field.maxLength} placeholder={field.example} />;
    }
  }
}

function ListEntry(props: EntryProps) {
  const { field, label, value, onChange, problem, path, error } = props;
  // A refusal names items by their place, which changes when one is removed.
  const [outdated, setOutdated] = useState<Error | null>();
  const items = editableItems(field, value);
  if (!items) {
    const inside = problemsOf(error).filter((each) => isWithin(each.path, formatPath(path)));
    return <JsonEntry {...props} problem={problem ?? (read(describeProblems(inside)) || undefined)} />;
  }
  const fieldsAt = (index: number) =>
    Object.entries(field.items ?? {}).map(
      ([name, inner]) => [name, { ...inner, path: [...path, index, name] }] as const,
    );
  return (
    <ItemList
      label={label}
      hint={field.description}
      problem={problem}
      isRequired={field.required}
      items={items}
      onChange={(changed) => {
        if (changed.length < items.length) setOutdated(error);
        onChange(changed.length > 0 ? changed : null);
      }}
    >
      {(item, index, change) => (
        <FormFields
          fields={Object.fromEntries(fieldsAt(index))}
          values={item}
          onChange={change}
          error={error === outdated ? null : error}
        />
      )}
    </ItemList>
  );
}

function JsonEntry({ field, label, value, onChange, problem }: EntryProps) {
  const [text, setText] = useState(value === null ? '' : stringifyJson(value));
  const [isText, setIsText] = useState(false);
  function change(typed: string) {
    setText(typed);
    try {
      onChange(typed.trim() ? parseJson(typed) : null);
      setIsText(false);
    } catch {
      onChange(typed);
      setIsText(true);
    }
  }
  const hint = isText
    ? t('This is not JSON, and is sent as text.', 'Das ist kein JSON und wird als Text gesendet.')
    : (hiddenIn(text) ?? field.description);
  return <TextArea isCode label={label} hint={hint} problem={problem} value={text} onChange={change} />;
}

const uploading = { mutationKey: ['upload'] };

/** A form that was sent now would lack the file. */
export const useIsUploading = (): boolean => useIsMutating(uploading) > 0;

/** The files of the conversation in which a form stands. Its file fields offer them. */
export const ConversationFiles = createContext<FileRef[]>([]);

function Files({ field, label, value, onChange, problem }: EntryProps) {
  const files = [value].flat().flatMap((item) => FileRef.safeParse(item).data ?? []);
  const offered = use(ConversationFiles).filter(({ id }) => !files.some((file) => file.id === id));
  const isMany = field.type === 'files';
  const hasRoom = isMany || files.length === 0;
  const keep = (kept: FileRef[]) => onChange(isMany ? kept : (kept.at(-1) ?? null));
  const adding = useMutation({
    ...uploading,
    mutationFn: uploadEach,
    onSuccess: ({ added }) => keep([...files, ...added]),
  });
  const pick = t('Choose from this conversation', 'Aus dieser Unterhaltung wählen');
  return (
    <Field
      label={label}
      hint={adding.isPending ? t('Uploading…', 'Wird hochgeladen …') : field.description}
      problem={adding.data?.refusal ?? problem}
    >
      {(control) => (
        <>
          {files.map((file) => (
            <div key={file.id} className="row">
              <FileLink file={file} />
              <IconButton
                icon={X}
                label={t(`Remove ${file.name}`, `${file.name} entfernen`)}
                onClick={() => keep(files.filter((other) => other !== file))}
              />
            </div>
          ))}
          {hasRoom && offered.length > 0 && (
            <Select
              isLabelHidden
              label={
                <>
                  {pick}: {label}
                </>
              }
              value=""
              options={[['', `${pick} …`], ...offered.map(({ id, name }) => [id, name] as const).reverse()]}
              onChange={(picked) => {
                if (!adding.isPending) adding.reset();
                keep([...files, ...offered.filter(({ id }) => id === picked)]);
              }}
            />
          )}
          {hasRoom && (
            <input
              {...control}
              type="file"
              multiple={isMany}
              disabled={adding.isPending}
              onChange={({ target }) => {
                adding.mutate([...(target.files ?? [])]);
                target.value = '';
              }}
            />
          )}
        </>
      )}
    </Field>
  );
}
