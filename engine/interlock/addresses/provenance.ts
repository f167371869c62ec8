import { addressInputs } from '../../../compiler/origins/destinations.ts';
import { stringifyJson, type Json } from '../../../schemas/json.ts';
import { objectIn } from '../../../schemas/runs/model-arguments.ts';
import type { ActiveStep } from '../../active-step.ts';
import { modelToolName } from '../../agents/function-names.ts';
import type { Prompt } from '../../agents/prompt.ts';
import type { CallResult, Turn } from '../../agents/transcript.ts';
import type { JournalRecord, Stored } from '../../records.ts';
import { givesAddress, isMadeOf, wordsRelatedTo, type Words } from './matching.ts';
import { relatedRunsOf, type RelatedRuns } from './related-runs.ts';

const fetchers = Object.keys(addressInputs).map(modelToolName);
/** Its results come from an index, so they share words with the query without being built from it. */
const webSearch = modelToolName('tavily.search');

/** What a model wrote in one turn. */
interface Written extends Words {
  turn: JournalRecord;
  /** The journal key of the call that it is an argument of. */
  call?: string;
  isAfterOutsideContent: boolean;
}

/** Models also give an object as JSON text, which is parsed before it is used. */
function textsIn(value: Json): string[] {
  if (value === null || typeof value === 'boolean') return [];
  if (typeof value === 'object') return Object.values(value).flatMap(textsIn);
  const inner = typeof value === 'string' && /^\s*[[{]/.test(value) && objectIn(`{"inner":${value}}`);
  return [String(value), ...(inner ? textsIn(inner) : [])];
}

function placeOf({ _id }: JournalRecord): { visit: string; turn: number } {
  const [run, step, visit, part = ''] = _id.split('/');
  return { visit: [run, step, visit].join('/'), turn: Number(/^turn(\d+)$/.exec(part)?.[1] ?? 0) };
}

/** Whether a prompt or a result was recorded before a turn. Within a visit the keys tell that more surely than clocks. */
function isBefore(shown: JournalRecord, turn: JournalRecord): boolean {
  const [first, second] = [placeOf(shown), placeOf(turn)];
  return first.visit === second.visit ? first.turn < second.turn : shown.createdAt < turn.createdAt;
}

/**
 * Tells where an address comes from, by the journals of a step and of the runs around it. What a model was shown
 * supplies an address only if no model had written that address before. So neither a result that echoes a call, nor
 * a task, an answer or a field that a model wrote, can pass for a source.
 */
export class Provenance {
  private readonly written: Written[] = [];
  private readonly functionOf = new Map<string, string>();
  private readonly contents = new Map<JournalRecord, Promise<unknown>>();
  private shown?: Promise<JournalRecord[]>;

  private constructor(
    private readonly step: ActiveStep,
    private readonly runs: RelatedRuns,
    /** What people and triggers gave: messages, forms, events and the definition itself. */
    private readonly given: string[],
  ) {}

  static async of(step: ActiveStep): Promise<Provenance> {
    const runs = await relatedRunsOf(step);
    const inputs = await Promise.all(runs.roots.map(({ input }) => step.loadValue(input)));
    const provenance = new Provenance(
      step,
      runs,
      [step.plan.workflow, ...inputs].map((each) => stringifyJson(each)),
    );
    for (const entry of await step.store.journal.findOfRuns(runs.ids, 'turn'))
      provenance.note(entry, await step.loadValue(entry.content as Stored<Turn>));
    return provenance;
  }

  /** Whether a person, a trigger or a result gave this address word for word. */
  async isSupplied(address: string): Promise<boolean> {
    if (this.given.some((text) => givesAddress(text, address))) return true;
    const own = await this.ownWordsFor(address);
    for (const entry of await this.shownEntries()) {
      if (entry.type === 'prompt' && !this.runs.areAll) continue;
      const earlier = own.filter(({ turn }) => !isBefore(entry, turn));
      const isEcho = isMadeOf(address, earlier) && this.functionOf.get(entry._id) !== 'ask_user';
      if (!isEcho && givesAddress(await this.textOf(entry), address)) return true;
    }
    return false;
  }

  /** For an address that a template gave: whether a model that had read outside content may have written it. */
  async isFromModel(address: string): Promise<boolean> {
    if (!this.runs.areAll && this.written.length > 0) return true;
    const isShaped = ({ isAfterOutsideContent }: Written) => isAfterOutsideContent;
    // Words that it copied count as pieces here, since a template may join a link with words of its own.
    return (
      (await this.ownWordsFor(address)).some(isShaped) &&
      isMadeOf(address, wordsRelatedTo(address, this.written.filter(isShaped)))
    );
  }

  private note(turn: JournalRecord, { text, calls, origins }: Turn): void {
    const common = { turn, isAfterOutsideContent: origins.length > 0 };
    // What a reply says goes to the person. What a subagent or a supervisor says goes on to a model or into a field.
    const isReply = this.runs.replies.includes(turn.run);
    if (text && !isReply) this.written.push({ ...common, text, mayBePiece: true });
    for (const [index, made] of calls.entries()) {
      const call = `${turn._id}/call${index}`;
      this.functionOf.set(call, made.name);
      for (const text of 'arguments' in made ? textsIn(made.arguments) : [])
        this.written.push({ ...common, call, text, mayBePiece: made.name !== webSearch });
    }
  }

  /** The words behind an address that a model came up with, as opposed to copied. */
  private async ownWordsFor(address: string): Promise<Written[]> {
    const own: Written[] = [];
    const seen = new Set<string>();
    for (const words of wordsRelatedTo(address, this.written)) {
      // Only the first time that a model wrote these words tells whether they are its own.
      const identity = `${String(words.isAfterOutsideContent)} ${words.text}`;
      if (seen.has(identity) || (await this.wasFetched(words))) continue;
      seen.add(identity);
      if (!(await this.wasCopied(words))) own.push(words);
    }
    return own;
  }

  /** Such an address is known to its host already. A call that was rejected or invalid has a result without origins. */
  private async wasFetched({ call = '' }: Written): Promise<boolean> {
    if (!fetchers.includes(this.functionOf.get(call) ?? '')) return false;
    const entry = (await this.shownEntries()).find(({ _id }) => _id === call);
    return !!entry && (await this.contentOf<CallResult>(entry)).origins.length > 0;
  }

  private async wasCopied({ text, turn }: Written): Promise<boolean> {
    if (!text.includes('.')) return false;
    if (this.given.some((given) => givesAddress(given, text))) return true;
    for (const entry of await this.shownEntries()) {
      if (isBefore(entry, turn) && givesAddress(await this.textOf(entry), text)) return true;
    }
    return false;
  }

  /** Newest first, since a model mostly follows a link that it has just read. */
  private shownEntries(): Promise<JournalRecord[]> {
    const { ids } = this.runs;
    const { journal } = this.step.store;
    this.shown ??= Promise.all([journal.findOfRuns(ids, 'prompt'), journal.findOfRuns(ids, 'result')]).then(
      (lists) =>
        lists
          .flat()
          // A subagent's answer is a model's text. What the subagent itself was shown is among these entries.
          .filter(({ _id }) => !this.functionOf.get(_id)?.startsWith('agent__'))
          .sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime()),
    );
    return this.shown;
  }

  private async textOf(entry: JournalRecord): Promise<string> {
    // Searching many large texts in a row would hold up the thread that serves everyone.
    await this.step.ports.clock.giveWay();
    if (entry.type === 'result') return (await this.contentOf<CallResult>(entry)).content;
    const { system, parts } = await this.contentOf<Prompt>(entry);
    return [system, ...parts.map(({ text }) => text)].join('\n');
  }

  private contentOf<T>(entry: JournalRecord): Promise<T> {
    const content = this.contents.get(entry) ?? this.step.loadValue(entry.content);
    this.contents.set(entry, content);
    return content as Promise<T>;
  }
}
