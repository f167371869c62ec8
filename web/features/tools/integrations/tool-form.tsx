import { useState, type ReactNode } from 'react';
import type { z } from 'zod';
import { checkShape } from '../../../../schemas/check.ts';
import type { HttpTool } from '../../../../schemas/definitions/integration.ts';
import { limits } from '../../../../schemas/limits.ts';
import { ApiError } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { FormDialog } from '../../../ui/dialog.tsx';
import { Checkbox, TextInput } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { keyProblem } from '../key-problem.ts';

export interface ToolProps<Tool> {
  tools: Record<string, Tool>;
  /** Of the tool to change. */
  name?: string;
  onSave: (name: string, tool: Tool) => void;
  onClose: () => void;
}

type Texts = Pick<HttpTool, 'title' | 'description'>;

interface ToolFormProps<Tool> extends ToolProps<Tool> {
  newTitle: string;
  exampleName: string;
  schema: z.ZodType<Tool>;
  /** The tool as the form shows it. It may throw what is wrong with it. */
  shown: () => unknown;
  texts: Texts;
  onDescribe: (changed: Texts) => void;
  children: ReactNode;
}

/** What the dialogs of an HTTP tool and of a statement share: the name, the title, the description, and the checks. */
export function ToolForm<Tool>({ tools, name: before, onSave, onClose, ...form }: ToolFormProps<Tool>) {
  const [name, setName] = useState(before ?? '');
  const problem = name === before ? undefined : keyProblem(name, form.exampleName);
  const save = useChange(() => {
    const checked = checkShape(form.schema, form.shown());
    if (!checked.ok) throw new ApiError(422, '', checked.problems);
    if (name !== before && Object.hasOwn(tools, name))
      throw new Error(t('There is a tool of this name.', 'Ein Werkzeug mit diesem Namen gibt es schon.'));
    onSave(name, checked.value);
    return Promise.resolve();
  });
  return (
    <FormDialog
      isWide
      title={before ?? form.newTitle}
      action={t('Apply', 'Übernehmen')}
      change={save}
      isIncomplete={!!problem}
      onClose={onClose}
    >
      <TextInput
        required
        label="Name"
        placeholder={form.exampleName}
        problem={problem}
        value={name}
        onChange={setName}
      />
      <TextInput
        label={t('Title', 'Titel')}
        hint={t(
          'People read it, for example in an approval.',
          'So heißt das Werkzeug für Menschen, etwa in einer Freigabe.',
        )}
        maxLength={limits.toolTitleCharacters}
        value={form.texts.title ?? ''}
        onChange={(text) => form.onDescribe({ title: text || undefined })}
      />
      <TextInput
        label={t('Description', 'Beschreibung')}
        hint={t('A model chooses by it.', 'Anhand dieser Beschreibung wählt ein Modell das Werkzeug.')}
        value={form.texts.description ?? ''}
        onChange={(text) => form.onDescribe({ description: text || undefined })}
      />
      {form.children}
    </FormDialog>
  );
}

export function NoDestinations({
  readOnly,
  ...control
}: {
  readOnly: boolean;
  value: boolean;
  onChange: (value: boolean) => void;
}) {
  return (
    <Checkbox
      label={t('No input chooses a recipient or an address', 'Keine Eingabe wählt Empfänger oder Adresse')}
      hint={
        readOnly
          ? t(
              'Otherwise a web address that a model makes up after reading outside content waits for approval.',
              'Sonst braucht jede Webadresse eine Freigabe, die ein Modell selbst bildet, nachdem es Inhalte von außen gelesen hat.',
            )
          : t(
              'If nothing is ticked, a chat takes every input for one, and asks once it has read outside content.',
              'Ist nichts angekreuzt, gilt im Chat jede Eingabe als Ziel, und es wird nachgefragt, sobald Inhalte von außen gelesen wurden.',
            )
      }
      {...control}
    />
  );
}
