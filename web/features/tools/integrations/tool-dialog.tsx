import { Plus } from 'lucide-react';
import { useState } from 'react';
import { HttpTool } from '../../../../schemas/definitions/integration.ts';
import { Button } from '../../../ui/button.tsx';
import { Checkbox, Select, TextInput } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { LookupFields } from './lookup-fields.tsx';
import { PagesFields } from './pages-fields.tsx';
import { ParameterRow, parametersOf, withParameters } from './parameters.tsx';
import { NoDestinations, ToolForm, type ToolProps } from './tool-form.tsx';

export function ToolDialog(props: ToolProps<HttpTool>) {
  const { tools, name } = props;
  const [tool, setTool] = useState(tools[name ?? ''] ?? HttpTool.parse({ method: 'GET', path: '/' }));
  const [parameters, setParameters] = useState(parametersOf(tool));
  const [hasNone, setHasNone] = useState(tool.destinations?.length === 0);
  const change = (part: Partial<HttpTool>) => setTool({ ...tool, ...part });
  function shownTool() {
    // What the form hides for this kind of tool would be refused.
    const shown = tool.readOnly
      ? { ...tool, lookup: undefined, idempotencyHeader: undefined }
      : { ...tool, pages: undefined };
    return withParameters(shown, parameters, hasNone);
  }
  return (
    <ToolForm
      {...props}
      newTitle={t('New tool', 'Neues Werkzeug')}
      exampleName="create_invoice"
      schema={HttpTool}
      shown={shownTool}
      texts={tool}
      onDescribe={change}
    >
      <div className="row">
        <Select
          label={t('Method', 'Methode')}
          value={tool.method}
          onChange={(method) => change({ method })}
          options={HttpTool.shape.method.options.map((method) => [method, method] as const)}
        />
        <TextInput
          required
          size={40}
          label={t('Path', 'Pfad')}
          placeholder="/invoices/{id}"
          value={tool.path}
          problem={
            /^[^/]/.test(tool.path)
              ? t(
                  'Only the part after the address, beginning with "/".',
                  'Nur der Teil nach der Adresse, mit „/“ am Anfang.',
                )
              : undefined
          }
          onChange={(text) => change({ path: text })}
        />
      </div>
      <Checkbox
        role="switch"
        label={t('It only reads', 'Es liest nur')}
        hint={t(
          'Then it runs without approval, and may be repeated.',
          'Dann läuft es ohne Freigabe und darf wiederholt werden.',
        )}
        value={tool.readOnly}
        onChange={(readOnly) => change({ readOnly })}
      />
      {tool.method === 'GET' && !tool.readOnly && (
        <Notice>
          {t(
            'A GET request usually only reads. Until you say so above, every call waits for an approval.',
            'Eine GET-Anfrage liest meist nur. Solange Sie das oben nicht angeben, wartet jeder Aufruf auf eine Freigabe.',
          )}
        </Notice>
      )}
      {tool.readOnly && <PagesFields value={tool.pages} onChange={(pages) => change({ pages })} />}
      {!tool.readOnly && (
        <TextInput
          label={t('Idempotency header (optional)', 'Idempotenz-Header (optional)')}
          hint={t(
            'Only if the service honours it. A write that got no answer is then repeated, instead of asking a person.',
            'Nur wenn der Dienst ihn beachtet. Ein Schreibzugriff ohne Antwort wird dann wiederholt, statt jemanden zu fragen.',
          )}
          value={tool.idempotencyHeader ?? ''}
          onChange={(text) => change({ idempotencyHeader: text || undefined })}
        />
      )}
      {!tool.readOnly && (
        <LookupFields tools={tools} value={tool.lookup} onChange={(lookup) => change({ lookup })} />
      )}
      <h3>{t('Parameters', 'Parameter')}</h3>
      {parameters.map((parameter, index) => (
        <ParameterRow
          key={index}
          parameter={parameter}
          mayBeDestination={!hasNone}
          onChange={(changed) =>
            setParameters(parameters.flatMap((other) => (other === parameter ? (changed ?? []) : other)))
          }
        />
      ))}
      <div className="row">
        <Button
          icon={Plus}
          onClick={() =>
            setParameters([
              ...parameters,
              { name: '', schema: { type: 'string' }, isRequired: false, isDestination: false },
            ])
          }
        >
          {t('Add a parameter', 'Parameter hinzufügen')}
        </Button>
      </div>
      <NoDestinations readOnly={tool.readOnly} value={hasNone} onChange={setHasNone} />
    </ToolForm>
  );
}
