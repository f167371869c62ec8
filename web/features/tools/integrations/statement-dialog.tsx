import { useState } from 'react';
import type { Dialect } from '../../../../schemas/definitions/database.ts';
import { SqlTool } from '../../../../schemas/definitions/integration.ts';
import { parseStatement } from '../../../../schemas/definitions/sql-statement.ts';
import { own } from '../../../../schemas/json.ts';
import { ApiError } from '../../../api/client.ts';
import { Checkbox, TextArea } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { LookupFields } from './lookup-fields.tsx';
import { ParameterRow, parametersOf, withParameters, type Parameter } from './parameters.tsx';
import { NoDestinations, ToolForm, type ToolProps } from './tool-form.tsx';

const blank: SqlTool = { ...SqlTool.parse({ sql: 'select', readOnly: true }), sql: '' };

export function StatementDialog({ dialect, ...props }: ToolProps<SqlTool> & { dialect: Dialect }) {
  const { tools, name } = props;
  const saved = own(tools, name ?? '') ?? blank;
  const [tool, setTool] = useState(saved);
  // It also holds parameters that the statement has lost, so that they come back as they were while it is typed.
  const [described, setDescribed] = useState(parametersOf(saved));
  const [hasNone, setHasNone] = useState(saved.destinations?.length === 0);
  const change = (part: Partial<SqlTool>) => setTool({ ...tool, ...part });
  const statement = parseStatement(tool.sql, dialect);
  const parameters = ('names' in statement ? statement.names : []).map(
    (each): Parameter =>
      described.find((other) => other.name === each) ?? {
        name: each,
        schema: {},
        isRequired: true,
        isDestination: saved.destinations?.includes(each) ?? false,
      },
  );
  const hasLookup = dialect === 'mysql' && !tool.readOnly;
  function shownTool() {
    if ('problem' in statement) throw new ApiError(422, '', [{ path: 'sql', message: statement.problem }]);
    const shown = {
      ...tool,
      lookup: hasLookup ? tool.lookup : undefined,
      // The rows below say anew which parameters are destinations.
      destinations: tool.destinations?.filter((each) => /[*.]/.test(each)),
    };
    return withParameters(shown, parameters, hasNone);
  }
  return (
    <ToolForm
      {...props}
      newTitle={t('New statement', 'Neue SQL-Anweisung')}
      exampleName="open_orders"
      schema={SqlTool}
      shown={shownTool}
      texts={tool}
      onDescribe={change}
    >
      <TextArea
        required
        isCode
        rows={5}
        label="SQL"
        hint={t(
          'One statement. Write a parameter as :name, without quotes.',
          'Genau eine SQL-Anweisung. Schreiben Sie einen Parameter als :name, ohne Anführungszeichen.',
        )}
        placeholder="select qty from stock where sku = :sku"
        value={tool.sql}
        onChange={(sql) => change({ sql })}
      />
      <Checkbox
        role="switch"
        label={t('It only reads', 'Sie liest nur')}
        hint={t(
          'Then it runs without approval, and the database refuses any change.',
          'Dann läuft sie ohne Freigabe, und die Datenbank lehnt jede Änderung ab.',
        )}
        value={tool.readOnly}
        onChange={(readOnly) => change({ readOnly })}
      />
      {hasLookup && (
        <LookupFields tools={tools} value={tool.lookup} onChange={(lookup) => change({ lookup })} />
      )}
      {parameters.length > 0 && <h3>{t('Parameters', 'Parameter')}</h3>}
      {parameters.map((parameter) => (
        <ParameterRow
          isFixed
          key={parameter.name}
          parameter={parameter}
          mayBeDestination={!tool.readOnly && !hasNone}
          onChange={(changed = parameter) =>
            setDescribed([...described.filter((other) => other !== parameter), changed])
          }
        />
      ))}
      {!tool.readOnly && <NoDestinations readOnly={tool.readOnly} value={hasNone} onChange={setHasNone} />}
    </ToolForm>
  );
}
