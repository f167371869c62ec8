import type { ReactNode } from 'react';
import {
  childSchema,
  propertyNames,
  takesOtherProperties,
} from '../../../../../compiler/json-schema/navigate.ts';
import { objectOf } from '../../../../../compiler/outline/loose.ts';
import type { Json, JsonObject } from '../../../../../schemas/json.ts';
import { Select } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { KeyName } from './field-name.tsx';
import { FieldPicker } from './field-picker.tsx';
import { AddButton, RemoveButton } from './groups.tsx';
import { Hint } from './hint.tsx';
import { numberOrText, openOnKey, useWhileSame, type InputProps } from './inputs.tsx';
import styles from './parts.module.css';
import { GroupNote, useNotes } from './problems.tsx';
import { labelOfProperty, readSchema, reshaped, shapeNames, shapeOf, type Shape } from './shapes.ts';
import { asText, freeName, type Spot } from './spot.ts';
import { Template } from './template.tsx';

interface Described {
  /** A JSON Schema, and the one in which its references are looked up. */
  schema?: Json;
  root?: JsonObject;
}

interface ValueProps extends InputProps, Described {
  /** Emptying it leaves an empty text, and does not remove its key or item. */
  isKept?: boolean;
  /** The shape of what is typed first, where the schema leaves that open. */
  prefers?: Shape;
  beside?: ReactNode;
}

const unreadNumber = t(
  'Kept as text: it is no number, or has two readings, as 1.250 has.',
  'Bleibt Text: Es ist keine Zahl oder zweideutig, wie 1.250.',
);

/** A form for any value. A field can take the place of a value of every shape. */
export function Value({ schema, root = objectOf(schema), isKept, prefers, ...props }: ValueProps) {
  const { spot, label } = props;
  const [typed, set] = useWhileSame<{ shape: Shape; text?: string }>(spot);
  const { shapes, options, optionLabels, description, fallback } = readSchema(schema, root);
  const { value = '' } = spot;
  const expected = prefers ?? shapes[0] ?? 'string';
  const isNumeric = typeof value === 'string' && shapes.length === 1 && expected === 'number';
  const shape = typed?.shape ?? (value === '' || isNumeric ? expected : shapeOf(value));
  const blank = isKept ? '' : undefined;
  const offered = [...new Set([...shapes, shape])];
  const beside = (
    <>
      {offered.length > 1 && (
        <select
          className={styles.shape}
          aria-label={t(`Type of ${label}`, `Typ von ${label}`)}
          value={shape}
          onChange={({ target }) =>
            set(reshaped(spot.value, target.value as Shape), { shape: target.value as Shape })
          }
        >
          {offered.map((each) => (
            <option key={each} value={each}>
              {shapeNames[each]}
            </option>
          ))}
        </select>
      )}
      {props.beside}
    </>
  );
  const common = { ...props, hint: props.hint ?? (description && <Hint text={description} />), beside };
  const choices = shape === 'boolean' ? [true, false] : options;
  if (choices.length > 0 && (value === '' || choices.includes(value)))
    return <Chosen {...common} choices={choices} labels={optionLabels} blank={blank} />;
  if (shape === 'string' || shape === 'number') {
    const change = (text: string) => {
      if (text === '' && !shapes.includes(shape)) spot.set(blank);
      else set(text === '' ? blank : shape === 'number' ? numberOrText(text) : text, { shape, text });
    };
    const isUnread = typed?.shape === 'number' && typeof value === 'string' && /^[^{]+$/.test(value);
    const hint = isUnread ? unreadNumber : common.hint;
    return <Template placeholder={fallback} {...common} hint={hint} text={typed?.text} onChange={change} />;
  }
  return (
    <FieldPicker label={label} beside={beside} onPick={(name) => spot.set(`{{ ${name} }}`)}>
      <div role="group" aria-label={label} className="stack tight">
        <span className={styles.label}>{label}</span>
        <GroupNote spot={spot} hint={common.hint} />
        {shape !== 'null' && (
          <div className={styles.nested}>
            {shape === 'array' ? (
              <Items spot={spot} label={label} schema={childSchema(schema, 0, root)} root={root} />
            ) : (
              <Properties
                spot={spot}
                schema={schema}
                root={root}
                shows={value === '' ? 'given' : 'required'}
              />
            )}
          </div>
        )}
      </div>
    </FieldPicker>
  );
}

function Chosen({
  spot,
  label,
  hint,
  beside,
  choices,
  labels,
  blank,
}: ValueProps & { choices: Json[]; labels: Map<Json, string | undefined>; blank?: string }) {
  const textOf = (choice: Json) =>
    typeof choice === 'boolean'
      ? choice
        ? t('Yes', 'Ja')
        : t('No', 'Nein')
      : (labels.get(choice) ?? asText(choice));
  const options = choices
    .filter((choice) => asText(choice))
    .map((choice) => [asText(choice), textOf(choice)] as const);
  return (
    <FieldPicker label={label} beside={beside} onPick={(name) => spot.set(`{{ ${name} }}`)}>
      <Select
        label={label}
        {...useNotes(spot, hint)}
        options={[['', t('Not set', 'Nicht gesetzt')], ...options]}
        value={spot.text}
        onChange={(text) => spot.set(text ? choices.find((choice) => asText(choice) === text) : blank)}
      />
    </FieldPicker>
  );
}

function Items({ spot, label, schema, root = objectOf(schema) }: InputProps & Described) {
  return (
    <>
      {spot.items.map((item, index) => {
        const name = `${label} ${index + 1}`;
        const remove = () => spot.set(spot.list.toSpliced(index, 1));
        return (
          <Value
            key={index}
            isKept
            spot={item}
            label={name}
            {...{ schema, root }}
            beside={<RemoveButton name={name} onClick={remove} />}
          />
        );
      })}
      <AddButton onClick={() => spot.add(beginningOf(schema, root))}>
        {t('Add an item', 'Eintrag hinzufügen')}
      </AddButton>
    </>
  );
}

function beginningOf(schema: Json | undefined, root: JsonObject): Json {
  return reshaped(undefined, readSchema(schema, root).shapes[0] ?? 'string');
}

const mostShownAtOnce = 8;

interface PropertiesProps extends Described {
  spot: Spot;
  /** Which of the schema's properties have an input before they have a value. `all` holds only for a few. */
  shows?: 'all' | 'required' | 'given';
  /** Whether its own keys name fields. */
  isOfFields?: boolean;
}

/** An object: the properties that its schema names, and then those with names of the user's own. */
export function Properties({
  spot,
  schema,
  root = objectOf(schema),
  shows = 'all',
  isOfFields,
}: PropertiesProps) {
  const given = Object.keys(spot.object);
  const { required } = readSchema(schema, root);
  const named = [...new Set(propertyNames(schema, root))].toSorted(
    (a, b) => Number(required.includes(b)) - Number(required.includes(a)),
  );
  const isStanding = (name: string) =>
    (shows === 'all' && named.length <= mostShownAtOnce) || (shows !== 'given' && required.includes(name));
  const addable = named.filter((name) => !isStanding(name) && !given.includes(name));
  const described = (name: string) => ({ schema: childSchema(schema, name, root), root });
  const labelOf = (name: string) => labelOfProperty(name, readSchema(described(name).schema, root).title);
  const add = (name: string) => spot.at(name).set(beginningOf(described(name).schema, root));
  const remover = (name: string) => <RemoveButton name={name} onClick={() => spot.at(name).set(undefined)} />;
  const takesOthers =
    named.length === 0
      ? objectOf(schema).additionalProperties !== false
      : !!objectOf(schema).properties && takesOtherProperties(objectOf(schema));
  return (
    <>
      {named
        .filter((name) => !addable.includes(name))
        .map((name) => (
          <Value
            key={name}
            spot={spot.at(name)}
            label={shows !== 'given' && required.includes(name) ? `${labelOf(name)} *` : labelOf(name)}
            {...described(name)}
            isKept={!isStanding(name)}
            beside={(!isStanding(name) || typeof spot.at(name).value === 'object') && remover(name)}
          />
        ))}
      {given
        .filter((name) => !named.includes(name))
        .map((name, index) => (
          <div key={index} className={styles.entry}>
            <KeyName
              label={isOfFields ? t('Field', 'Feld') : t('Key', 'Schlüssel')}
              name={name}
              object={spot}
              names={isOfFields ? 'fields' : undefined}
            />
            <Value
              isKept
              spot={spot.at(name)}
              label={t(`Value of ${name}`, `Wert von ${name}`)}
              {...described(name)}
              beside={remover(name)}
            />
          </div>
        ))}
      {addable.length > 0 && (
        <Select
          isLabelHidden
          label={t('Add a value', 'Wert hinzufügen')}
          options={[
            ['', t('Add a value…', 'Wert hinzufügen …')],
            ...addable.map((name) => [name, labelOf(name)] as const),
          ]}
          value=""
          onKeyDown={openOnKey}
          onChange={add}
        />
      )}
      {takesOthers && (
        <AddButton onClick={() => add(freeName(isOfFields ? t('field', 'feld') : 'key', given))}>
          {isOfFields ? t('Add a field', 'Feld hinzufügen') : t('Add a key', 'Schlüssel hinzufügen')}
        </AddButton>
      )}
    </>
  );
}
