import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
} from 'quickjs-emscripten-core';
import type { CodeFault } from '../../compiler/code/parse.ts';
import { listOf } from '../../compiler/outline/loose.ts';
import { own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en, mapPhrase, phrase, phraseOf, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { filterNames, type Helpers } from './helpers.ts';
import { SandboxMemory } from './memory.ts';
import { prelude } from './prelude.ts';
import { fromSandbox, integerMark, toSandbox } from './transfer.ts';

export interface SandboxJob {
  /** An expression for the prelude to call. Its lines are those of the user's code. */
  source: string;
  /** The fields, as JSON text. */
  values: string;
  helpers: Helpers;
  now: Date;
  seed: string;
  /** The processor time that it may use. */
  seconds: number;
}

/** Enough for about 1,300 calls within each other. With much more, Node.js's own stack would end first. */
const stackBytes = 256 * 1024;
const fileName = 'code';
const longestMessage = 1000;

const tooDeep = phrase(
  'its calls or values are nested too deeply. Look for a function that calls itself without end',
  'Seine Aufrufe oder Werte sind zu tief verschachtelt. Suchen Sie nach einer Funktion, die sich endlos selbst aufruft',
);
const tooHungry = phrase(
  `it needs more than the limit of ${limits.codeMiB} MiB of memory. Give it less data`,
  `Er braucht mehr als die erlaubten ${limits.codeMiB} MiB Arbeitsspeicher. Geben Sie ihm weniger Daten`,
);

let quickJs: Promise<{ variant: QuickJSSyncVariant; wasmModule: WebAssembly.Module }> | undefined;

async function loadQuickJs() {
  const require = createRequire(import.meta.url);
  const { default: variant } = await import('@jitl/quickjs-wasmfile-release-sync');
  const bytes = await readFile(require.resolve('@jitl/quickjs-wasmfile-release-sync/wasm'));
  return { variant: variant as unknown as QuickJSSyncVariant, wasmModule: await WebAssembly.compile(bytes) };
}

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

type Outcome = { result: string } | { fault: CodeFault };

/**
 * An instance of QuickJS in which the prelude has run. All of its state lies in its memory, which is set back after each
 * job, byte for byte. So no handle has to be freed, and even a fault in QuickJS carries nothing over to the next job.
 * Making a new memory for each job would cost a full garbage collection of Node.js every few jobs.
 */
class Sandbox {
  /** False once its memory has grown, or a call has broken off and left its stack pointer astray. */
  isReusable = true;
  private current?: { helpers: Helpers; deadline: number; lastProblem?: Phrase };
  private readonly context: QuickJSContext;
  private readonly entry: QuickJSHandle;

  static async create(): Promise<Sandbox> {
    const { variant, wasmModule } = await (quickJs ??= loadQuickJs());
    const wasmMemory = new SandboxMemory();
    return new Sandbox(
      await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule, wasmMemory })),
      wasmMemory,
    );
  }

  private constructor(
    instance: QuickJSWASMModule,
    private readonly memory: SandboxMemory,
  ) {
    const runtime = instance.newRuntime();
    runtime.setMaxStackSize(stackBytes);
    // Unlike an error, an interrupt cannot be caught by the code.
    runtime.setInterruptHandler(() => memory.isExhausted || this.isOutOfTime());
    const context = (this.context = runtime.newContext());
    const host = context.newFunction('host', (name, args) =>
      context.newString(this.answer(context.getString(name), context.getString(args))),
    );
    const setup = JSON.stringify({ mark: integerMark, filterNames });
    const setUp = context
      .evalCode(`(host) => (${prelude})(host, ${setup})`, 'prelude', { type: 'global' })
      .unwrap();
    this.entry = context.callFunction(setUp, context.undefined, host).unwrap();
    memory.save();
  }

  run(job: SandboxJob): Outcome {
    this.current = { helpers: job.helpers, deadline: processorSeconds() + job.seconds };
    const outcome = this.evaluateOrOverflow(job);
    // A limit names no line, since QuickJS knows only that of the last call before an interrupt.
    const tooSlow = phrase(
      `it needs more than the limit of ${job.seconds} s. Look for a loop without end, or give it less data`,
      `Er braucht mehr als die erlaubten ${job.seconds} s. Suchen Sie nach einer Endlosschleife, oder geben Sie ihm weniger Daten`,
    );
    const exceeded = this.memory.isExhausted ? tooHungry : this.isOutOfTime() && tooSlow;
    this.current = undefined;
    this.isReusable &&= !this.memory.hasGrown;
    if (this.isReusable) this.memory.restore();
    return exceeded ? { fault: { message: exceeded } } : outcome;
  }

  private answer(name: string, args: string): string {
    try {
      return toSandbox({ value: own(this.current?.helpers ?? {}, name)?.(...listOf(fromSandbox(args))) });
    } catch (error) {
      // The code chooses the arguments, so whatever goes wrong is its own fault.
      const problem = phraseOf(error);
      if (this.current) this.current.lastProblem = problem;
      return toSandbox({ problem: en(problem) });
    }
  }

  private isOutOfTime(): boolean {
    return this.current !== undefined && processorSeconds() > this.current.deadline;
  }

  private evaluateOrOverflow(job: SandboxJob): Outcome {
    try {
      return this.evaluate(job);
    } catch (error) {
      // Some of QuickJS's own functions, such as its parser, use up the real stack before they notice.
      if (!(error instanceof RangeError || error instanceof WebAssembly.RuntimeError)) throw error;
      this.isReusable = false;
      return { fault: { message: tooDeep } };
    }
  }

  private evaluate({ source, values, now, seed }: SandboxJob): Outcome {
    const { context } = this;
    const compiled = context.evalCode(source, fileName, { type: 'global' });
    if (compiled.error) return { fault: faultOf(context, compiled.error) };
    const digest = createHash('sha256').update(seed).digest();
    const numbers = [now.getTime(), ...[0, 4, 8, 12].map((offset) => digest.readInt32BE(offset))];
    const args = [
      compiled.value,
      context.newString(values),
      ...numbers.map((each) => context.newNumber(each)),
    ];
    const called = context.callFunction(this.entry, context.undefined, args);
    return called.error
      ? { fault: faultOf(context, called.error, this.current?.lastProblem) }
      : { result: context.getString(called.value) };
  }
}

let idle: Sandbox | undefined;

/** Gives the result as JSON text. */
export async function runInSandbox(job: SandboxJob): Promise<Outcome> {
  const sandbox = idle ?? (await Sandbox.create());
  idle = undefined;
  const outcome = sandbox.run(job);
  if (sandbox.isReusable) idle = sandbox;
  return outcome;
}

/** The code sees a helper's problem only in English. If it ends with that error, `lastProblem` gives the German back. */
function faultOf(context: QuickJSContext, error: QuickJSHandle, lastProblem?: Phrase): CodeFault {
  const [name = '', text = '', stack = ''] = ['name', 'message', 'stack'].map((key) => {
    const value = context.getProp(error, key);
    return context.typeof(value) === 'string' ? context.getString(value) : '';
  });
  const line = new RegExp(String.raw`[ (]${fileName}:(\d+)`).exec(stack)?.[1];
  const said = mapPhrase(lastProblem && en(lastProblem) === text ? lastProblem : verbatim(text), (words) =>
    (name === 'Error' && words ? words : [name, words].filter(Boolean).join(': '))
      .slice(0, longestMessage)
      .toWellFormed(),
  );
  const message = en(said) === 'InternalError: stack overflow' ? tooDeep : said;
  return { message, ...(line !== undefined && { line: Number(line) }) };
}
