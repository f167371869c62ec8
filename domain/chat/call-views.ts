import { withoutFences } from '../../engine/agents/fence.ts';
import { modelToolName } from '../../engine/agents/function-names.ts';
import type { CallResult } from '../../engine/agents/transcript.ts';
import { isInDoubt, isInFlight } from '../../engine/interlock/doubts.ts';
import { isBlob, type JournalRecord, type Stored, type WriteRecord } from '../../engine/records.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import type { CallView } from '../../schemas/chat/conversations.ts';
import { mapPhrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { ModelCall } from '../../schemas/runs/messages.ts';
import { cardIdOf } from '../../store/chat/cards.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findEntriesOf } from '../../store/runs/journal.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWritesOf } from '../../store/runs/writes.ts';

type Ending = Pick<CallView, 'status' | 'text'>;

const resultCharacters = 2000;

const endsOfCards: Partial<Record<Card['status'], CallView['status']>> = {
  completed: 'done',
  skipped: 'done',
  deleted: 'done',
  declined: 'rejected',
  rejected: 'rejected',
  denied: 'failed',
  failed: 'failed',
  cancelled: 'stopped',
};

const shortened = (told: Phrase) => mapPhrase(told, shortenedText);

function shortenedText(told: string): string {
  const text = withoutFences(told).replace(/^Error:\s/, '');
  return text.length > resultCharacters ? `${text.slice(0, resultCharacters).toWellFormed()}…` : text;
}

async function endOfResult({ content }: JournalRecord, isTool: boolean): Promise<Ending> {
  // Only a success is this large, and it is not worth loading at each change of the conversation.
  if (isBlob(content)) return { status: 'done' };
  const result = await loadValue(content as Stored<CallResult>);
  if (result.isRejected) return { status: 'rejected' };
  if (result.problem !== undefined) return { status: 'failed', text: shortened(result.problem) };
  // What other functions tell the model may hold the agent's skills and documents, which are for its editors.
  return { status: 'done', text: isTool ? shortened(verbatim(result.content)) : undefined };
}

/** A write that the model has not heard of, as when its reply was stopped, may have ended all the same. */
function endOfWrite(write: WriteRecord, mayGoOn: boolean): Ending | undefined {
  if (mayGoOn && isInFlight(write, new Date())) return { status: 'open' };
  if (isInDoubt(write)) return { status: 'unknown' };
  if (write.end?.state === 'done') return { status: 'done' };
  return write.end?.state === 'refused' && write.end.final
    ? { status: 'failed', text: shortened(write.end.detail) }
    : undefined;
}

/** Tells how the calls of some replies have ended. */
export class CallViews {
  private constructor(
    private readonly results: Map<string, JournalRecord>,
    private readonly writes: Map<string, WriteRecord>,
    private readonly cards: Map<string, Card>,
  ) {}

  static async of(replies: string[], cards: Card[]): Promise<CallViews> {
    const [results, writes] = await Promise.all([findEntriesOf(replies, 'result'), findWritesOf(...replies)]);
    return new CallViews(
      new Map(results.map((result) => [result._id, result])),
      new Map(writes.map((write) => [write._id, write])),
      new Map(cards.map((card) => [card.id, card])),
    );
  }

  /** @param mayGoOn Whether the reply is still at this turn. */
  async ofTurn(reply: RunRecord, turn: string, calls: ModelCall[], mayGoOn: boolean): Promise<CallView[]> {
    const tools = Object.values((await loadPlan(reply.plan)).tools);
    const views = calls.map(async (call, index): Promise<CallView> => {
      const key = `${turn}/call${index}`;
      const [result, write] = [this.results.get(key), this.writes.get(key)];
      const card = this.cards.get(cardIdOf(key));
      const { name: tool, titles } = tools.find(({ name }) => modelToolName(name) === call.name) ?? {};
      const proposed = 'arguments' in call ? call.arguments : {};
      const input = card?.input ?? (write ? await loadValue(write.input) : proposed);
      const common = { name: call.name, tool, titles, workflow: card?.name, input };
      if (card) return { ...common, status: endsOfCards[card.status] ?? 'open' };
      const ending = result
        ? await endOfResult(result, tool !== undefined)
        : write && endOfWrite(write, mayGoOn);
      return { ...common, ...(ending ?? { status: mayGoOn ? 'open' : 'stopped' }) };
    });
    return Promise.all(views);
  }
}
