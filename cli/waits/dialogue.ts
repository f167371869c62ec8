import type { JsonObject } from '../../schemas/json.ts';
import type { Pending } from '../../schemas/runs/waits.ts';
import type { CallDescription, WaitAction } from '../../schemas/waits/description.ts';
import { readAssignment } from '../arguments.ts';
import type { Context } from '../context.ts';
import { Failure, hasStatus, isTransient } from '../failure.ts';
import { describeProblem } from '../problems.ts';
import { promptFor } from '../runs/form.ts';
import type { Prompter } from '../terminal/prompter.ts';
import { styled } from '../terminal/text.ts';
import { describeForTerminal, describeMissing, waitLines } from './describe.ts';
import { withEdit } from './edits.ts';
import { sendAction } from './requests.ts';

/** The words that choose an action besides its name and that name's first letter. */
const synonyms: Record<WaitAction['look'], string[]> = {
  primary: ['y', 'yes'],
  danger: ['n', 'no'],
  plain: [],
};

/** Lets a person settle one wait, by the actions that its description offers. */
export class Dialogue {
  constructor(
    private readonly context: Context,
    private readonly prompter: Prompter,
    private readonly withdrawn: AbortSignal,
  ) {}

  /** False if it ended without a word to the server: the person left, or the prompt was withdrawn. */
  async settle(pending: Pending): Promise<boolean> {
    await this.show(pending, {});
    try {
      return await this.converse(pending);
    } finally {
      this.prompter.release();
    }
  }

  /** Undefined if the person has left. */
  async askForPledge(pledge: string): Promise<boolean | undefined> {
    const typed = await this.ask(`${pledge} [y/N]: `);
    return typed === undefined ? undefined : synonyms.primary.includes(typed.toLowerCase());
  }

  private async show(pending: Pending, edits: JsonObject): Promise<void> {
    const { output } = this.context;
    await this.prompter.discardTypeahead();
    output.printAll(['', ...waitLines(pending, output.columns, { edits })]);
  }

  private async converse(pending: Pending): Promise<boolean> {
    for (let edits: JsonObject | undefined = {}; edits;) {
      const { actions, call, prompt } = describeForTerminal(pending, { edits });
      const isOnlyWay = actions.length === 1 && !call && prompt === undefined;
      const choose = () => (prompt === undefined ? this.choose(actions, call) : this.chooseOption(actions));
      const choice = isOnlyWay ? actions[0] : await choose();
      if (!choice) return false;
      if ('values' in choice) {
        edits = await this.edit(pending.id, choice, edits);
        if (edits) await this.show(pending, edits);
        continue;
      }
      if (choice.pledge !== undefined) {
        const hasPledged = await this.askForPledge(choice.pledge);
        if (hasPledged === undefined) return false;
        if (!hasPledged) continue;
      }
      // The usual choice takes one key, so it is not followed by a question for an optional comment.
      const filled = await this.fill(choice, isOnlyWay || choice.look !== 'primary');
      if (!filled) return false;
      if (await this.send(choice, filled)) return true;
    }
    return false;
  }

  /** Gives the call if the person wants to edit it, and nothing if they leave the wait for later. */
  private async choose(
    actions: WaitAction[],
    call: CallDescription | undefined,
  ): Promise<WaitAction | CallDescription | undefined> {
    const choices: { word: string; others: string[]; choice: WaitAction | CallDescription }[] = actions.map(
      (action) => ({
        word: action.name,
        others: synonyms[action.look],
        choice: action,
      }),
    );
    if (call) choices.splice(1, 0, { word: 'edit', others: [], choice: call });
    const offer = choices.map(({ word }) => `[${word.charAt(0)}]${word.slice(1)}`).join(', ');
    for (;;) {
      const typed = (await this.ask(`${offer} or decide [l]ater? `))?.toLowerCase();
      if (typed === undefined || ['l', 'later', 'q'].includes(typed)) return undefined;
      const found = choices.find(({ word, others }) => [word, word.charAt(0), ...others].includes(typed));
      if (found) return found.choice;
      this.context.output.print(
        `Type ${choices.map(({ word }) => word.charAt(0)).join(', ')} or l, then Enter.`,
      );
    }
  }

  /** An option is chosen by its words or its place. Where an option is a number itself, places would be ambiguous. */
  private async chooseOption(options: WaitAction[]): Promise<WaitAction | undefined> {
    const hasNumbers = options.some(({ label }) => /^\d+$/.test(label));
    const offer = options
      .map(({ label }, index) => (hasNumbers ? label : `[${index + 1}] ${label}`))
      .join(', ');
    for (;;) {
      const typed = await this.ask(`${offer} or decide later? `);
      if (typed === undefined) return undefined;
      const found =
        options.find(({ label }) => label === typed) ??
        options.find(({ label }) => label.toLowerCase() === typed.toLowerCase()) ??
        (hasNumbers ? undefined : options.find((_, index) => String(index + 1) === typed));
      if (found || ['l', 'later', 'q'].includes(typed.toLowerCase())) return found;
      this.context.output.print(`Type ${hasNumbers ? 'an option' : 'a number'} or "later", then Enter.`);
    }
  }

  private async fill({ fields }: WaitAction, asksOptional: boolean): Promise<JsonObject | undefined> {
    const filled: JsonObject = {};
    for (const [name, field] of Object.entries(fields)) {
      if (!field.required && !asksOptional) continue;
      const value = await promptFor(this.context, (question) => this.ask(question), name, field);
      if (value === undefined) return undefined;
      filled[name] = value;
    }
    return filled;
  }

  private async edit(
    id: string,
    call: CallDescription,
    earlier: JsonObject,
  ): Promise<JsonObject | undefined> {
    this.context.output.print('Type name=value for each change, and an empty line when you are done.');
    for (let edits = earlier; ;) {
      const line = await this.ask('Change: ');
      if (!line) return line === undefined ? undefined : edits;
      try {
        const { name, text } = readAssignment(line);
        // The values are shown in quotes, so people type them in quotes.
        const change = { name, text: text.trim().replace(/^"(.*)"$/, '$1') };
        edits = await withEdit(this.context.api, { id, call }, edits, change);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        complain(this.context, error);
      }
    }
  }

  private ask(question: string): Promise<string | undefined> {
    return this.prompter.ask(question, this.withdrawn);
  }

  /** False if the person should be asked again. */
  private async send(action: WaitAction, filled: JsonObject): Promise<boolean> {
    try {
      const settled = await sendAction(this.context.api, action, filled);
      const done = `${settled.status.charAt(0).toUpperCase()}${settled.status.slice(1)}.`;
      this.context.output.print(styled('bold', describeMissing(settled) ?? done), '');
      return true;
    } catch (error) {
      if (!isTransient(error) && !hasStatus(error, 409, 413, 422)) throw error;
      complain(this.context, error);
      return error.details.status === 409;
    }
  }
}

export function complain({ output }: Context, { message, details }: Failure): void {
  const lines = details.problems?.map(describeProblem) ?? [message];
  output.printAll(lines.map((line) => styled('red', line)));
}
