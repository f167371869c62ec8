import { readValue } from '../../compiler/values/read.ts';
import type { Card, CardRequest } from '../../schemas/chat/cards.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { isWithin } from '../../schemas/problems.ts';
import { readAssignment, type Assignment } from '../arguments.ts';
import { connect } from '../connections/connections.ts';
import type { Context } from '../context.ts';
import { Failure, hasStatus, isTransient } from '../failure.ts';
import { askField, readGiven } from '../runs/form.ts';
import type { Prompter } from '../terminal/prompter.ts';
import { styled } from '../terminal/text.ts';
import { complain } from '../waits/dialogue.ts';
import { formLines, formOf } from './describe.ts';
import { sendCard } from './requests.ts';

/** Lets a person edit, confirm or decline one of Stellwerk's own cards. */
export class FormDialogue {
  private readonly edits: JsonObject = {};

  constructor(
    private readonly context: Context,
    private readonly prompter: Prompter,
    private card: Card,
    private readonly withdrawn: AbortSignal,
  ) {}

  /** False if it ended without a decision: the person left, or the prompt was withdrawn. */
  async settle(): Promise<boolean> {
    const release = () => this.prompter.release();
    this.withdrawn.addEventListener('abort', release);
    try {
      await this.show();
      return await this.decide();
    } finally {
      this.withdrawn.removeEventListener('abort', release);
      release();
    }
  }

  private async show(): Promise<void> {
    const { output } = this.context;
    await this.prompter.discardTypeahead();
    output.printAll(['', ...formLines(this.card, output.columns, this.edits)]);
  }

  private async decide(): Promise<boolean> {
    for (;;) {
      const choice = (await this.ask('[c]onfirm, [e]dit, [d]ecline or decide [l]ater? '))?.toLowerCase();
      if (choice === undefined || ['l', 'later', 'q'].includes(choice)) return false;
      if (['c', 'confirm', 'y', 'yes'].includes(choice)) {
        if (await this.send({ decision: 'approve', input: this.edits })) return true;
      } else if (['d', 'decline', 'n', 'no'].includes(choice)) {
        const comment = await this.ask('Why? (optional) ');
        if (comment === undefined) return false;
        if (await this.send({ decision: 'reject', comment })) return true;
      } else if (['e', 'edit'].includes(choice)) {
        await this.edit();
        await this.show();
      } else this.context.output.print('Type c, e, d or l, then Enter.');
    }
  }

  private async edit(): Promise<void> {
    const { output } = this.context;
    output.print('Type name=value or only a name, and an empty line when you are done.');
    for (let line; (line = await this.ask('Change: '));) {
      const given = line;
      await this.attempt(() =>
        own(formOf(this.card), given) ? this.askFor(given) : this.assign(readAssignment(given)),
      );
    }
  }

  private async assign({ name, text }: Assignment): Promise<void> {
    // The values are shown in quotes, so people type them in quotes.
    const bare = own(formOf(this.card), name)?.type === 'json' ? text : text.trim().replace(/^"(.*)"$/, '$1');
    this.take(await readGiven(this.context.api, formOf(this.card), {}, [{ name, text: bare }]));
  }

  private async askFor(name: string): Promise<void> {
    const field = own(formOf(this.card), name);
    if (field && !this.withdrawn.aborted)
      this.take({ [name]: await askField(this.context, this.prompter, name, field) });
  }

  /** Read as the server will read them, so that the card shows the number or date that is used. */
  private take(values: JsonObject): void {
    for (const [name, value] of Object.entries(values)) {
      const field = own(formOf(this.card), name);
      const isTyped =
        field?.type === 'list'
          ? value !== null
          : typeof value === 'string' && value !== '' && field?.type !== 'json';
      const read = field && isTyped && !field.type.startsWith('file') ? readValue(field, value) : { value };
      if ('problem' in read) throw new Failure(`${name}: ${en(read.problem)}.`);
      this.edits[name] = read.value;
    }
  }

  /** False if the person should be asked again. */
  private async send(request: CardRequest): Promise<boolean> {
    try {
      await sendCard(this.context.api, this.card.id, request);
      return true;
    } catch (error) {
      if (!isTransient(error) && !hasStatus(error, 409, 413, 422)) throw error;
      const paths = error.details.problems?.map(({ path }) => path) ?? [];
      const services = paths.flatMap((path) => /^connections\.(.*)/.exec(path)?.[1] ?? []);
      if (services.length === 0) complain(this.context, error);
      if (paths.length === 0) return error.details.status === 409;
      await this.attempt(async () => {
        for (const service of services) await this.connect(service);
        for (const name of Object.keys(formOf(this.card)))
          if (paths.some((path) => isWithin(path, `input.${name}`))) await this.askFor(name);
      });
      await this.show();
      return false;
    }
  }

  private async connect(service: string): Promise<void> {
    this.context.output.print(styled('yellow', `Connect your account at ${service} first.`));
    if ((await connect(this.context, service, [], {})) !== 0) return;
    const missingConnections = this.card.missingConnections?.filter((other) => other !== service);
    this.card = { ...this.card, missingConnections };
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!this.withdrawn.aborted) complain(this.context, error);
    }
  }

  private ask(question: string): Promise<string | undefined> {
    return this.prompter.ask(question, this.withdrawn);
  }
}
