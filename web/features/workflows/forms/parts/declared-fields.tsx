import { ItemField, type Field } from '../../../../../schemas/definitions/fields.ts';
import { TextArea } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { KeyName } from './field-name.tsx';
import { AddButton, Card, Folded, movedUp, Section } from './groups.tsx';
import { Choice, Flag, Text, useWhileSame, type InputProps } from './inputs.tsx';
import styles from './parts.module.css';
import { useNotes } from './problems.tsx';
import { freeName, type Spot } from './spot.ts';

const types: Record<Field['type'], string> = {
  text: t('Text', 'Text'),
  number: t('Number', 'Zahl'),
  boolean: t('Yes or no', 'Ja oder Nein'),
  date: t('Date', 'Datum'),
  email: t('Email', 'E-Mail'),
  iban: t('IBAN', 'IBAN'),
  list: t('List', 'Liste'),
  choice: t('Choice', 'Auswahl'),
  file: t('File', 'Datei'),
  files: t('Several files', 'Mehrere Dateien'),
  json: t('Structured data', 'Strukturierte Daten'),
};

const itemTypes = Object.entries(types).filter(([type]) => ItemField.shape.type.safeParse(type).success);

interface DeclaredIn {
  isForm?: boolean;
  /** They are the fields of each item of a list. */
  isItem?: boolean;
  /** Code fills them, so they are not looked for in files. */
  isComputed?: boolean;
}

/** The fields of a form, or those that an agent or code fills. */
export function DeclaredFields({ spot, label, hint, isForm, isItem, isComputed }: InputProps & DeclaredIn) {
  const entries = Object.entries(spot.object);
  const names = Object.keys(spot.object);
  return (
    <Section title={label} spot={spot} hint={hint}>
      {names.map((name, index) => (
        <Card
          key={index}
          title={name}
          spot={spot.at(name)}
          onUp={index ? () => spot.set(Object.fromEntries(movedUp(entries, index))) : undefined}
        >
          <Declaration fields={spot} name={name} {...{ isForm, isItem, isComputed }} />
        </Card>
      ))}
      <AddButton onClick={() => spot.at(freeName(t('field', 'feld'), names)).set({ type: 'text' })}>
        {isItem
          ? t('Add a field to each item', 'Feld je Eintrag hinzufügen')
          : t('Add a field', 'Feld hinzufügen')}
      </AddButton>
    </Section>
  );
}

/** Their values never stand in a document. */
const typesWithoutEvidence = ['boolean', 'choice', 'file', 'files'];

function Declaration({
  fields,
  name,
  isForm,
  isItem,
  isComputed,
}: DeclaredIn & { fields: Spot; name: string }) {
  const field = fields.at(name);
  const type = field.at('type').text;
  const retype = (next: string) =>
    field.change({
      type: next,
      options: undefined,
      mustBeTrue: undefined,
      multiline: undefined,
      items: next === 'list' ? { name: { type: 'text' } } : undefined,
    });
  return (
    <>
      <div className={styles.pair}>
        <KeyName
          label={t('Field name', 'Feldname')}
          {...useNotes(field, undefined, true)}
          name={name}
          object={fields}
          names={isItem ? 'itemFields' : 'fields'}
        />
        <Choice
          spot={field.at('type')}
          label={t('Type', 'Typ')}
          options={isItem ? itemTypes : Object.entries(types)}
          onChange={retype}
          lossOf={() =>
            (field.at('options').list.length > 0 &&
              t('Its options will be removed.', 'Seine Optionen werden entfernt.')) ||
            (Object.keys(field.at('items').object).some((key) => key !== 'name') &&
              t('The fields of its items will be removed.', 'Die Felder seiner Einträge werden entfernt.'))
          }
        />
      </div>
      {type === 'choice' && (
        <Lines
          spot={field.at('options')}
          label={t('Options', 'Optionen')}
          hint={t('One per line.', 'Eine je Zeile.')}
        />
      )}
      {type === 'list' && !isItem && (
        <DeclaredFields
          isItem
          {...{ isForm, isComputed }}
          spot={field.at('items')}
          label={t('Fields of each item', 'Felder je Eintrag')}
        />
      )}
      {(isForm || isItem) && (
        <Flag spot={field.at('required')} label={t('Required', 'Pflichtfeld')} fallback />
      )}
      {!isForm && !isComputed && !typesWithoutEvidence.includes(type) && (
        <Flag
          spot={field.at('evidence')}
          label={t('Look for the value in the files that were read', 'Wert in den gelesenen Dateien suchen')}
          fallback
        />
      )}
      {isForm && type === 'boolean' && (
        <Flag
          spot={field.at('mustBeTrue')}
          label={t('Must be ticked, as a consent', 'Muss angekreuzt werden, als Zustimmung')}
        />
      )}
      {isForm && type === 'text' && (
        <Flag spot={field.at('multiline')} label={t('Several lines', 'Mehrzeilig')} />
      )}
      <Folded
        title={t('Label and description', 'Beschriftung und Beschreibung')}
        spots={[field.at('label'), field.at('description')]}
      >
        <Text spot={field.at('label')} label={t('Label', 'Beschriftung')} placeholder={name} />
        <Text
          isLong
          spot={field.at('description')}
          label={t('Description', 'Beschreibung')}
          hint={t('For people and models.', 'Für Menschen und Modelle.')}
        />
      </Folded>
    </>
  );
}

function Lines({ spot, label, hint }: InputProps) {
  const [typed, set] = useWhileSame<string>(spot);
  return (
    <TextArea
      label={label}
      {...useNotes(spot, hint)}
      value={typed ?? spot.items.map(({ text }) => text).join('\n')}
      onChange={(text) =>
        set(
          text
            .split('\n')
            .map((line) => line.trim())
            .filter(Boolean),
          text,
        )
      }
    />
  );
}
