import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import {
  defaultOutputTokens,
  Provider,
  ReasoningEffort,
  type ModelApi,
  type OfferedModel,
  type Preset,
  type Tier,
} from '../../../schemas/models/providers.ts';
import { call, path } from '../../api/client.ts';
import { requireFree } from '../../api/free-key.ts';
import { useChange } from '../../api/queries.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { eurosAsText, readEuros } from './euros.ts';

export const tiers: Record<Tier, string> = {
  sovereign: t('Fully sovereign', 'Vollständig souverän'),
  european: t('European servers', 'Europäische Server'),
  worldwide: t('Outside the EU', 'Außerhalb der EU'),
};

const presets: [Preset | 'other', string][] = [
  ['melious', `Melious · ${tiers.sovereign}`],
  ['mistral', `Mistral · ${tiers.sovereign}`],
  ['openrouter-eu', `OpenRouter EU · ${tiers.european}`],
  ['openai', `OpenAI · ${tiers.worldwide}`],
  ['azure', 'Azure'],
  ['anthropic', `Anthropic · ${tiers.worldwide}`],
  ['gemini', `Gemini · ${tiers.worldwide}`],
  ['local', t('Your own server', 'Eigener Server')],
  ['other', t('Another', 'Ein anderer')],
];

const hints: Partial<Record<Preset | 'other', string>> = {
  mistral: t(
    'Its regional address, which computes in the EU and the EFTA states.',
    'Die regionale Adresse. Verarbeitet wird in der EU und den EFTA-Staaten.',
  ),
  'openrouter-eu': t(
    'It includes the UK and Switzerland, and needs a business plan.',
    'Das schließt das Vereinigte Königreich und die Schweiz ein und braucht einen Business-Tarif.',
  ),
  azure: t(
    "A model's name is that of its deployment. Only a regional or data zone deployment in the EU stays on European servers.",
    'Ein Modell heißt wie seine Bereitstellung. Nur eine regionale oder Datenzonen-Bereitstellung in der EU bleibt auf europäischen Servern.',
  ),
};

const apis: [ModelApi | 'default', string][] = [
  ['default', t('As usual for this address', 'Wie für diese Adresse üblich')],
  ['chat', 'chat (Chat Completions)'],
  ['responses', 'responses (Responses API)'],
];

const efforts: [ReasoningEffort | 'default', string][] = [
  ['default', t('Default', 'Standard')],
  ...ReasoningEffort.options.map((effort): [ReasoningEffort, string] => [effort, effort]),
];

type Line = Partial<OfferedModel> & { name: string; input: string; output: string; limit: string };

const lineOf = (model: Partial<OfferedModel> = {}): Line => ({
  ...model,
  name: model.name ?? '',
  input: eurosAsText(model.price?.inputEur),
  output: eurosAsText(model.price?.outputEur),
  limit: String(model.maxOutputTokens ?? defaultOutputTokens),
});

function modelOf({ input, output, limit, ...model }: Line) {
  const [inputEur, outputEur] = [readEuros(input), readEuros(output)];
  return {
    ...model,
    maxOutputTokens: limit ? Number(limit) : undefined,
    price: inputEur === null && outputEur === null ? undefined : { inputEur, outputEur },
  };
}

interface ProviderProps {
  saved?: Provider;
  /** Goes on with what was saved. The dialog then asks only for what a check needs, until more is wanted. */
  check?: (saved: Provider) => Promise<void>;
  onClose: () => void;
}

export function ProviderDialog({ saved, check, onClose }: ProviderProps) {
  const [showsAll, setShowsAll] = useState(!check);
  const [preset, setPreset] = useState<Preset | 'other'>(saved ? (saved.preset ?? 'other') : 'melious');
  const [typedKey, setKey] = useState(saved?.key);
  const [baseUrl, setBaseUrl] = useState(saved?.baseUrl ?? '');
  const [tier, setTier] = useState(saved?.tier ?? 'worldwide');
  const [api, setApi] = useState<ModelApi | 'default'>(saved?.api ?? 'default');
  const [apiKey, setApiKey] = useState('');
  const [lines, setLines] = useState(saved?.models.map(lineOf) ?? [lineOf()]);
  const key = typedKey ?? preset;
  const hasTier = preset === 'azure' || preset === 'other';
  const hasAddress = hasTier || preset === 'local' || !!saved;
  const save = useChange(
    async () => {
      const route = path`/providers/${key}`;
      if (!saved)
        await requireFree(route, key).catch((error: unknown) => {
          setShowsAll(true);
          throw error;
        });
      const place = {
        ...(hasAddress && { baseUrl }),
        // An admin may have set a lower tier than the preset's, which must outlast an edit.
        ...((hasTier || baseUrl === saved?.baseUrl || saved?.tier === 'worldwide') && { tier }),
        ...(preset !== 'other' && { preset }),
        ...(api !== 'default' && { api }),
      };
      const provider = await call('PUT', route, Provider, {
        body: { ...place, name: saved?.name, apiKey: apiKey || undefined, models: lines.map(modelOf) },
      });
      await check?.(provider);
    },
    '/providers',
    '/models',
    '/workspace',
  );
  return (
    <FormDialog
      isWide={showsAll}
      staysOpen={!!check}
      title={saved?.key ?? t('Add a provider', 'Anbieter hinzufügen')}
      action={check ? t('Save and check', 'Speichern und prüfen') : t('Save', 'Speichern')}
      change={save}
      onClose={onClose}
    >
      <Select
        label={t('Provider', 'Anbieter')}
        hint={hints[preset]}
        disabled={!!saved}
        value={preset}
        onChange={setPreset}
        options={presets}
      />
      {showsAll && (
        <TextInput
          required
          label={t('Short name', 'Kurzname')}
          hint={t('Its models are called short-name/model.', 'Seine Modelle heißen kurzname/modell.')}
          readOnly={!!saved}
          value={key}
          onChange={setKey}
        />
      )}
      {hasAddress && (
        <TextInput
          required
          type="url"
          label={t('Address', 'Adresse')}
          placeholder={preset === 'azure' ? 'https://NAME.openai.azure.com' : 'https://models.example.com/v1'}
          value={baseUrl}
          onChange={setBaseUrl}
        />
      )}
      {hasTier && (
        <Select
          label={t('Hosted', 'Standort')}
          value={tier}
          onChange={setTier}
          options={Object.entries(tiers) as [Tier, string][]}
        />
      )}
      <TextInput
        type="password"
        autoComplete="new-password"
        label={t('API key', 'API-Schlüssel')}
        hint={
          saved?.hasApiKey
            ? t('Empty keeps the saved one.', 'Leer lassen, um den gespeicherten Wert zu behalten.')
            : t(
                'From your account at the provider. It is stored encrypted.',
                'Aus Ihrem Konto beim Anbieter. Er wird verschlüsselt gespeichert.',
              )
        }
        value={apiKey}
        onChange={setApiKey}
      />
      {hasAddress && showsAll && <Select label="API" value={api} onChange={setApi} options={apis} />}
      {showsAll ? (
        <ModelLines lines={lines} setLines={setLines} />
      ) : (
        <>
          <TextInput
            required
            label={t('Name of the model', 'Name des Modells')}
            hint={t(
              "Exactly as in the provider's list of models. It becomes the default if there is none.",
              'Genau wie in der Modellliste des Anbieters. Gibt es noch kein Standardmodell, wird dieses zum Standard.',
            )}
            value={lines[0]?.name ?? ''}
            onChange={(name) => setLines(lines.with(0, { ...(lines[0] ?? lineOf()), name }))}
          />
          <div>
            <Button onClick={() => setShowsAll(true)}>
              {t('Prices and more settings', 'Preise und weitere Einstellungen')}
            </Button>
          </div>
        </>
      )}
    </FormDialog>
  );
}

function ModelLines({ lines, setLines }: { lines: Line[]; setLines: (lines: Line[]) => void }) {
  return (
    <>
      <h3>{t('Models, with euros for a million tokens', 'Modelle, mit Euro je Million Token')}</h3>
      {lines.map((line, index) => {
        const change = (part: Partial<Line>) => setLines(lines.with(index, { ...line, ...part }));
        return (
          <div key={index} className="row">
            <TextInput
              required
              isLabelHidden={index > 0}
              size={18}
              label={t('Name of the model', 'Name des Modells')}
              value={line.name}
              onChange={(name) => change({ name })}
            />
            <TextInput
              isLabelHidden={index > 0}
              size={8}
              inputMode="decimal"
              label={t('Price in', 'Eingabepreis')}
              value={line.input}
              onChange={(input) => change({ input })}
            />
            <TextInput
              isLabelHidden={index > 0}
              size={8}
              inputMode="decimal"
              label={t('Price out', 'Ausgabepreis')}
              value={line.output}
              onChange={(output) => change({ output })}
            />
            <TextInput
              isLabelHidden={index > 0}
              size={10}
              inputMode="numeric"
              pattern="[0-9]*"
              label={t('Output tokens', 'Ausgabe-Token')}
              value={line.limit}
              onChange={(limit) => change({ limit })}
            />
            <Select
              isLabelHidden={index > 0}
              label={t('Reasoning effort', 'Denkaufwand')}
              value={line.reasoningEffort ?? 'default'}
              onChange={(effort) => change({ reasoningEffort: effort === 'default' ? undefined : effort })}
              options={efforts}
            />
            {lines.length > 1 && (
              <IconButton
                icon={X}
                label={t(`Remove ${line.name}`, `${line.name} entfernen`)}
                onClick={() => setLines(lines.toSpliced(index, 1))}
              />
            )}
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} onClick={() => setLines([...lines, lineOf()])}>
          {t('Add a model', 'Modell hinzufügen')}
        </Button>
      </div>
    </>
  );
}
