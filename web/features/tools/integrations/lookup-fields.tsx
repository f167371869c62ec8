import type { HttpTool, SqlTool } from '../../../../schemas/definitions/integration.ts';
import { parseStatement } from '../../../../schemas/definitions/sql-statement.ts';
import { isJsonObject, own, stringifyJson, textOrJson, type Json } from '../../../../schemas/json.ts';
import { Select, TextInput } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';

type Lookup = HttpTool['lookup'];

const textOf = (value: Json = '') => textOrJson(value);

function parameterNamesOf(tool: HttpTool | SqlTool): string[] {
  if ('sql' in tool) {
    // Only MySQL has lookups.
    const statement = parseStatement(tool.sql, 'mysql');
    return 'names' in statement ? statement.names : [];
  }
  const { input: { properties } = {}, path } = tool;
  const inPath = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = '']) => name);
  return [...inPath, ...Object.keys(isJsonObject(properties) ? properties : {})];
}

/** How to find out whether a write has happened. */
export function LookupFields({
  tools,
  value,
  onChange,
}: {
  tools: Record<string, HttpTool | SqlTool>;
  value: Lookup;
  onChange: (lookup: Lookup) => void;
}) {
  const readers = Object.keys(tools).filter((name) => own(tools, name)?.readOnly);
  const reader = value && own(tools, value.tool);
  const names = [...(reader ? parameterNamesOf(reader) : []), ...Object.keys(value?.input ?? {})];
  return (
    <>
      <Select
        label={t('Look it up with', 'Nachschlagen mit')}
        hint={t(
          'After a write that got no answer, this reading tool finds out whether it happened.',
          'Nach einem Schreibzugriff ohne Antwort stellt dieses lesende Werkzeug fest, ob er geschehen ist.',
        )}
        value={value?.tool ?? ''}
        options={[
          ['', t('No lookup', 'Nicht nachschlagen')],
          ...[...new Set(readers.concat(value?.tool ?? []))].map((name) => [name, name] as const),
        ]}
        onChange={(tool) => onChange(tool ? { tool, input: {}, found: value?.found ?? '' } : undefined)}
      />
      {value && (
        <fieldset className="panel stack" aria-label={value.tool}>
          {[...new Set(names)].map((name) => (
            <TextInput
              key={name}
              label={`${value.tool}: ${name}`}
              placeholder={`{{ input.${name} }}`}
              value={textOf(own(value.input, name))}
              onChange={(text) => {
                const given = Object.entries({ ...value.input, [name]: text });
                onChange({
                  ...value,
                  input: Object.fromEntries(given.filter(([other]) => text || other !== name)),
                });
              }}
            />
          ))}
          <TextInput
            required
            label={t('It has happened if this is not empty', 'Er ist geschehen, wenn dies nicht leer ist')}
            hint={t(
              'It must match this very write, and no other.',
              'Es darf nur genau diesen Schreibzugriff treffen.',
            )}
            placeholder={reader && 'sql' in reader ? '{{ result }}' : '{{ result.items | first }}'}
            value={textOf(value.found)}
            onChange={(found) => onChange({ ...value, found })}
          />
          {!/\binput\b/.test(stringifyJson([Object.values(value.input), value.found])) && (
            <Notice tone="warn">
              {t(
                'Use a value of the write, such as {{ input.number }}. Otherwise another entry could pass for it.',
                'Verwenden Sie einen Wert des Schreibzugriffs, etwa {{ input.number }}. Sonst könnte ein anderer Eintrag dafür gehalten werden.',
              )}
            </Notice>
          )}
        </fieldset>
      )}
    </>
  );
}
