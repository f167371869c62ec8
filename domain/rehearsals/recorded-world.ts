import type { ApprovalPolicy } from '../../schemas/definitions/steps.ts';
import { stringifyJson } from '../../schemas/json.ts';
import type { RecordedCall, RecordedStep } from '../../schemas/rehearsals/recording.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { Approvable } from '../calls/approvals.ts';
import { CallRefused, type ToolCall } from '../calls/tool-call.ts';
import { StepFailure } from '../runs/active-step.ts';
import { termsOf } from './recorded-calls.ts';
import type { Script } from './script.ts';
import type { StandIn } from './stand-in.ts';
import { Unrecorded } from './unrecorded.ts';

const assumedApproval: Outcome = { status: 'approved', by: '(assumed)', comment: '', edits: {} };

interface Terms {
  /** Whether a changed write keeps its recorded decision and answer. */
  accept: boolean;
  /** Whether the step can end without the answer to its write. */
  mayLackAnswer: boolean;
  /** By `sameCall`, for the whole tree of runs. */
  rejections: Map<string, Outcome>;
}

/** The people and tools that one step meets. It answers from the record, and notes each call in `trace`. */
export class RecordedWorld implements Pick<StandIn, 'decide' | 'answer' | 'writtenTools'> {
  private readonly calls = new Map<string, RecordedCall>();
  /** The tool whose answer the step went without. */
  unanswered?: string;

  constructor(
    private readonly script: Script,
    private readonly trace: RecordedStep,
    private readonly terms: Terms,
  ) {}

  decide(proposal: Approvable, policy: ApprovalPolicy, sameCall: string): Outcome {
    const { accept, rejections } = this.terms;
    const earlier = rejections.get(sameCall);
    if (earlier) return earlier;
    const tool = proposal.tool.name;
    let decision = this.script.decision(tool, proposal.input, policy);
    if (!decision) this.requireNoGap();
    if (accept) decision ??= this.script.assumedDecision(tool) ?? assumedApproval;
    this.note(proposal).approval = { ...termsOf(policy), decision };
    if (!decision)
      throw new Unrecorded(`It would ask for approval of ${tool}, and nobody has decided on that.`);
    if (decision.status !== 'approved') rejections.set(sameCall, decision);
    return decision;
  }

  answer(call: ToolCall): ToolAnswer {
    const { name, readOnly } = call.tool;
    let recorded = this.script.call(name, call.input);
    if (!recorded) this.requireNoGap();
    if (this.terms.accept && !readOnly) recorded ??= this.script.assumedCall(name);
    const { result, origins, lost, failure } = recorded ?? {};
    Object.assign(this.note(call), { result, origins, lost, failure });
    if (failure) throw new (failure.isRefusal ? CallRefused : StepFailure)(failure.message);
    if (result !== undefined)
      return { body: stringifyJson(result), isJson: true, origins: origins ?? [], lost };
    if (readOnly) {
      const values = stringifyJson(call.input).slice(0, 300);
      throw new Unrecorded(`It would read ${name} with ${values}, and the run did not.`);
    }
    if (!this.terms.mayLackAnswer)
      throw new Unrecorded(`It needs the answer to a write of ${name} that the run did not make.`);
    this.unanswered = name;
    return { body: '', isJson: false, origins: [], lost: 'it was only rehearsed' };
  }

  writtenTools(): string[] {
    const made = [...this.calls.values()].filter(({ write, result }) => write && result !== undefined);
    return [...new Set(made.map(({ tool }) => tool))];
  }

  /** Otherwise the call that is missing would pass for a new one. */
  private requireNoGap(): void {
    const gap = this.script.visit?.gap;
    if (gap) throw new Unrecorded(`The record lacks the values of a call that failed here: ${gap}`);
  }

  private note({ key, tool, input }: Pick<Approvable, 'key' | 'tool' | 'input'>): RecordedCall {
    const noted = this.calls.get(key) ?? { tool: tool.name, write: tool.readOnly ? undefined : true, input };
    this.trace.calls = [...this.calls.set(key, noted).values()];
    return noted;
  }
}
