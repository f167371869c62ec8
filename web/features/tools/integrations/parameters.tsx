import { X } from 'lucide-react';
import type { HttpTool } from '../../../../schemas/definitions/integration.ts';
import { anyParameter } from '../../../../schemas/definitions/tools.ts';
import { isJsonObject, type JsonObject } from '../../../../schemas/json.ts';
import { IconButton } from '../../../ui/button.tsx';
import { Checkbox, Select, TextInput } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';

type Tool = Pick<HttpTool, 'input' | 'destinations'>;

export interface Parameter {
  name: string;
  /** Kept whole, since an imported one says more than this form shows. */
  schema: JsonObject;
  isRequired: boolean;
  isDestination: boolean;
}

const types = [
  ['string', 'Text'],
  ['number', t('Number', 'Zahl')],
  ['integer', t('Whole number', 'Ganze Zahl')],
  ['boolean', t('Yes or no', 'Ja oder Nein')],
  ['array', t('List', 'Liste')],
  ['object', t('Object', 'Objekt')],
  ['', t('Other', 'Anderes')],
] as const;

export function parametersOf({ input: { properties, required } = {}, destinations = [] }: Tool): Parameter[] {
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => ({
    name,
    schema: isJsonObject(schema) ? schema : {},
    isRequired: Array.isArray(required) && required.includes(name),
    isDestination: destinations.includes(anyParameter) || destinations.includes(name),
  }));
}

/** @param hasNone Whether the author says that no input is a destination. Ticking none does not say so. */
export function withParameters<T extends Tool>(tool: T, parameters: Parameter[], hasNone: boolean): T {
  const names = (test: (parameter: Parameter) => boolean) => parameters.filter(test).map(({ name }) => name);
  const listed = parametersOf(tool).map(({ name }) => name);
  const before = tool.destinations ?? [];
  const named = [
    ...before.filter((name) => name !== anyParameter && !listed.includes(name)),
    ...names(({ isDestination }) => isDestination),
  ];
  // An imported tool has every input as a destination, until some but not all are ticked.
  const staysAll =
    before.includes(anyParameter) &&
    (named.length === 0 || parameters.every(({ isDestination }) => isDestination));
  const destinations = hasNone ? [] : staysAll ? before : named.length > 0 ? named : undefined;
  if (parameters.length + listed.length === 0) return { ...tool, destinations };
  const properties = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  return {
    ...tool,
    input: { type: 'object', ...tool.input, properties, required: names(({ isRequired }) => isRequired) },
    destinations,
  };
}

export function ParameterRow({
  parameter,
  mayBeDestination,
  isFixed,
  onChange,
}: {
  parameter: Parameter;
  mayBeDestination: boolean;
  /** A statement names it, so it can be neither renamed nor removed here. */
  isFixed?: boolean;
  onChange: (parameter?: Parameter) => void;
}) {
  const { name, schema, isRequired, isDestination } = parameter;
  const { title, ...untitled } = schema;
  const change = (part: Partial<Parameter>) => onChange({ ...parameter, ...part });
  return (
    <div className="row">
      <TextInput
        required
        isLabelHidden
        label={t('Name of the parameter', 'Name des Parameters')}
        placeholder="Name"
        readOnly={isFixed}
        value={name}
        onChange={(text) => change({ name: text })}
      />
      <TextInput
        isLabelHidden
        label={t('Label for approvers', 'Beschriftung für Freigebende')}
        placeholder={t('Label (optional)', 'Beschriftung (optional)')}
        value={typeof title === 'string' ? title : ''}
        onChange={(text) => change({ schema: text ? { ...untitled, title: text } : untitled })}
      />
      <Select
        isLabelHidden
        label={t('Type', 'Typ')}
        options={types}
        value={types.find(([type]) => type === schema.type)?.[0] ?? ''}
        onChange={(type) =>
          change({ schema: { ...(type && { type }), ...(title !== undefined && { title }) } })
        }
      />
      <Checkbox
        label={t('Required', 'Pflicht')}
        value={isRequired}
        onChange={(value) => change({ isRequired: value })}
      />
      {mayBeDestination && (
        <Checkbox
          label={t('Says where it goes', 'Bestimmt das Ziel')}
          value={isDestination}
          onChange={(value) => change({ isDestination: value })}
        />
      )}
      {!isFixed && (
        <IconButton icon={X} label={t(`Remove ${name}`, `${name} entfernen`)} onClick={() => onChange()} />
      )}
    </div>
  );
}
