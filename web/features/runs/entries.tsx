import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { z } from 'zod';
import { ToolTitles } from '../../../schemas/definitions/tools.ts';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { Json, JsonObject, parseForeignJson } from '../../../schemas/json.ts';
import type { JournalEntry } from '../../../schemas/runs/run.ts';
import { Receipt } from '../../../schemas/runs/sent-events.ts';
import { Outcome, RefusedSignal, WaitRequest } from '../../../schemas/runs/waits.ts';
import { describeWait } from '../../../schemas/waits/describe.ts';
import { describeCall } from '../../../schemas/waits/values.ts';
import { writeFileTool } from '../../../schemas/written-files.ts';
import { titleOfFunction } from '../../content/function-titles.ts';
import { Value } from '../../content/value.tsx';
import { WaitContent } from '../../content/waits/content.tsx';
import { reader } from '../../content/waits/reader.ts';
import { TechnicalDetails } from '../../content/waits/technical-details.tsx';
import { CallSheet } from '../../content/waits/values.tsx';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { nameAndKeyOf } from './awaited-event.tsx';
import styles from './runs.module.css';
import { useWorkflowNames } from './workflow-names.ts';

const Turn = z.object({
  model: z.string().optional(),
  costEur: z.number().optional(),
  text: z.string().optional(),
  calls: z.array(z.object({ name: z.string(), arguments: JsonObject.optional() })),
});
const Told = z.object({
  content: z.string(),
  problem: z.string().optional(),
  child: z.object({ workflow: z.string() }).optional(),
});
const ToolUse = z.object({
  tool: z.string(),
  titles: ToolTitles.optional(),
  input: JsonObject,
  answer: z
    .object({
      body: z.string(),
      nextPage: z.string().optional(),
      lost: z.string().optional(),
      response: JsonObject.optional(),
    })
    .optional(),
  state: z.enum(['done', 'refused', 'unknown', 'claimed']).optional(),
  detail: z.string().optional(),
});
const Titled = z.object({ titles: ToolTitles });
const Prompt = z.object({ system: z.string(), parts: z.array(Json) });
const Decided = z.object({ outcome: Outcome.nullable() });
const TextPart = z.object({ text: z.string() });

const writeStates = {
  done: [t('Written', 'Geschrieben'), 'good'],
  refused: [t('Refused', 'Abgewiesen'), 'bad'],
  unknown: [t('Outcome unknown', 'Ausgang unbekannt'), 'warn'],
  claimed: [t('No answer yet', 'Noch keine Antwort'), 'info'],
} as const;

/** Its content is drawn only once it is opened, since it may be large. */
export function Line({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className={styles.line} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden />
        <span>
          {title} <span className="soft">{note}</span>
        </span>
      </summary>
      {isOpen && <div className="stack tight">{children}</div>}
    </details>
  );
}

export function Entries({ entries }: { entries: JournalEntry[] }) {
  const results = new Map(
    entries.filter(({ type }) => type === 'result').map(({ key, content }) => [key, content]),
  );
  // A model's turn names only functions. Their titles are with the read, approval or write that each call has led to.
  const titles = new Map(
    entries.flatMap(({ key, content }) => {
      const titled = Titled.safeParse(content).data;
      return titled ? [[key.replace(/(\/call\d+)\/[^/]+$/, '$1'), titled.titles] as const] : [];
    }),
  );
  return entries.map((entry) => (
    <Entry key={entry.type + entry.key + entry.at} entry={entry} results={results} titles={titles} />
  ));
}

/** What is known of a model's calls, by their keys. */
interface Calls {
  results: Map<string, Json>;
  titles: Map<string, ToolTitles>;
}

function Entry({ entry: { type, key, content }, ...calls }: { entry: JournalEntry } & Calls) {
  // Results stand with their turn. The others are the run's own notes.
  if (type === 'result' || type === 'items' || type === 'memory') return null;
  const turn = type === 'turn' && Turn.safeParse(content).data;
  if (turn) return <ModelTurn turn={turn} place={key} {...calls} />;
  const use = (type === 'read' || type === 'write') && ToolUse.safeParse(content).data;
  if (use) return <ToolCall {...use} />;
  const refusal = type === 'signal' && RefusedSignal.safeParse(content).data;
  if (refusal) return <Refusal {...refusal} />;
  const receipt = type === 'event' && Receipt.safeParse(content).data;
  if (receipt) return <EventReceipt receipt={receipt} />;
  const request = WaitRequest.safeParse(content).data;
  if (request) return <Wait request={request} outcome={Decided.safeParse(content).data?.outcome ?? null} />;
  const prompt = type === 'prompt' ? Prompt.safeParse(content).data : undefined;
  const parts = prompt ? [prompt.system, ...prompt.parts] : [content];
  return (
    <Line
      title={
        prompt
          ? t('What the model was given', 'Was das Modell erhalten hat')
          : t('Technical note', 'Technischer Vermerk')
      }
    >
      {parts.map((part, index) => (
        <Block key={index} value={TextPart.safeParse(part).data?.text ?? part} />
      ))}
    </Line>
  );
}

function Block({ label, value }: { label?: string; value: Json }) {
  return (
    <>
      {label && <p className="soft">{label}</p>}
      <div className={styles.block}>
        <Value value={value} />
      </div>
    </>
  );
}

function readable(text: string): Json {
  try {
    return parseForeignJson(text);
  } catch {
    return text;
  }
}

function ModelTurn({ turn, place, results, titles }: { turn: z.infer<typeof Turn>; place: string } & Calls) {
  const { nameOf } = useWorkflowNames();
  const number = /turn(\d+)$/.exec(place)?.[1];
  const calls = turn.calls.map((call, index) => {
    const told = Told.safeParse(results.get(`${place}/call${index}`)).data;
    // The model knows a workflow by its name, in the form `workflow_book_invoice`.
    const spelled = /^workflow_(.+?)(?:__[\da-f]{8})?$/.exec(call.name)?.[1]?.replaceAll('_', ' ');
    const chosen = told?.child ? nameOf(told.child.workflow) : spelled;
    return {
      ...call,
      name: escapeHidden(chosen ?? titleOfFunction(call.name, titles.get(`${place}/call${index}`))),
      isWorkflow: !!chosen,
      told,
    };
  });
  return (
    <>
      <Line
        title={t(`Model turn ${number}`, `Modellrunde ${number}`)}
        note={calls.map(({ name }) => name).join(', ')}
      >
        <p className="soft">
          {[turn.model, turn.costEur && formatEuros(turn.costEur)].filter(Boolean).join(' · ')}
        </p>
        {calls.map(({ name, arguments: given, told }, index) => (
          <div key={index} className="stack tight">
            <Block label={t(`Calls “${name}”`, `Ruft „${name}“ auf`)} value={given ?? null} />
            {told && (
              <Block label={t('The model is told', 'Das Modell erfährt')} value={readable(told.content)} />
            )}
          </div>
        ))}
      </Line>
      {turn.text && (
        <p className={styles.said}>
          <Value value={turn.text} />
        </p>
      )}
      {calls.map(
        ({ name, isWorkflow, arguments: given, told }, index) =>
          isWorkflow &&
          typeof given?.reason === 'string' && (
            <p key={index} className={styles.said}>
              <strong>{t(`Chooses ${name}`, `Wählt ${name}`)}:</strong> <Value value={given.reason} />
              {told?.problem && <span className={styles.error}> {escapeHidden(told.problem)}</span>}
            </p>
          ),
      )}
    </>
  );
}

function ToolCall({ tool, titles, input, answer, state, detail }: z.infer<typeof ToolUse>) {
  const [text, tone] = state
    ? writeStates[state]
    : ([tool === writeFileTool ? t('Made', 'Erstellt') : t('Read', 'Gelesen'), 'neutral'] as const);
  const call = describeCall({ tool, titles, input }, reader);
  return (
    <Line title={call.title} note={<Badge tone={tone}>{text}</Badge>}>
      <CallSheet call={call} />
      <TechnicalDetails call={call} />
      {answer && <Block label={t('Answer', 'Antwort')} value={answer.lost ?? readable(answer.body)} />}
      {answer?.response && (
        <Block label={t('Status and headers', 'Status und Header')} value={answer.response} />
      )}
      {answer?.nextPage && <Block label={t('Next page', 'Nächste Seite')} value={answer.nextPage} />}
      {detail && <Block value={detail} />}
    </Line>
  );
}

function Refusal({ reason, by }: RefusedSignal) {
  return (
    <Line
      title={
        by ? t(`Signal from ${by}`, `Signal von ${by}`) : t('Signal without proof', 'Signal ohne Nachweis')
      }
      note={<Badge tone="bad">{t('Refused', 'Abgewiesen')}</Badge>}
    >
      <Block value={read(reason)} />
    </Line>
  );
}

function EventReceipt({ receipt }: { receipt: Receipt }) {
  const title = `${t('Event', 'Ereignis')} ${nameAndKeyOf(receipt)}`;
  if ('timedOut' in receipt)
    return (
      <p>
        {title} <Badge tone="warn">{t('Did not come in time', 'Nicht rechtzeitig eingetroffen')}</Badge>
      </p>
    );
  return (
    <Line title={title} note={<Badge tone="good">{t('Received', 'Eingetroffen')}</Badge>}>
      <Block label={`${t('Sent', 'Gesendet')}: ${formatTime(receipt.sentAt)}`} value={receipt.data} />
    </Line>
  );
}

const subjectCharacters = 80;

/** The journal only tells what was asked. An open wait is acted on at the top of the page. */
function Wait({ request, outcome }: { request: WaitRequest; outcome: Outcome | null }) {
  const description = describeWait({ ...request, run: '' }, reader, { isOpen: false, outcome });
  const { kind, subject } = description;
  const closing = outcome ? description.closing : undefined;
  const about = subject.length > subjectCharacters ? `${subject.slice(0, subjectCharacters)}…` : subject;
  return (
    <Line title={kind.name} note={[escapeHidden(about), closing?.text].filter(Boolean).join(' · ')}>
      <WaitContent description={description} />
      {closing?.remark && (
        <div>
          <Value value={closing.remark.value} />
        </div>
      )}
    </Line>
  );
}
