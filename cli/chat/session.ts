import { route } from '../../client/api.ts';
import { Conversation, type ConversationChange } from '../../schemas/chat/conversations.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { own, stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { WaitAction, WaitDescription } from '../../schemas/waits/description.ts';
import { routeOf } from '../../schemas/waits/sending.ts';
import { readJsonOption } from '../arguments.ts';
import { Failure, hasStatus } from '../failure.ts';
import { didYouMean } from '../problems.ts';
import { droppedPath, upload } from '../runs/form.ts';
import { models } from '../team/models.ts';
import type { Prompter } from '../terminal/prompter.ts';
import { styled, table } from '../terminal/text.ts';
import { describeForTerminal } from '../waits/describe.ts';
import { complain } from '../waits/dialogue.ts';
import { patternOf, warningLines } from '../waits/suggestions.ts';
import { isUnderWay, newestCards } from './describe.ts';
import { isPending, type Follower } from './follow.ts';
import { menuLines } from './lists.ts';
import { fetchMenu, pathOf } from './requests.ts';

interface Command {
  usage?: string;
  does: string;
  run: (word: string) => unknown;
}

/** The prompt at which a person writes messages and commands. */
const resumingActions = ({ actions }: WaitDescription) =>
  actions.filter(({ sends }) => sends.verb === 'resume');

function resumeCommand(action: WaitAction): string {
  const { outcome, result } = patternOf(action);
  return ['/resume', typeof outcome === 'string' && outcome, result && stringifyJson(result)]
    .filter(Boolean)
    .join(' ');
}

function resumeHint(interruption: WaitDescription): string {
  const commands = resumingActions(interruption).map(resumeCommand).join(' or ');
  return interruption.call
    ? `Look at the service, then say ${commands}.`
    : `Once the cause is gone: ${commands}.`;
}

export class Session {
  private hasLeft = false;
  private lastHints = '';

  private readonly commands: Record<string, Command> = {
    workflows: { does: 'List what you can mention as @key; so does a lone @', run: () => this.showMenu() },
    attach: { usage: 'PATH', does: 'Add a file to the next message', run: (path) => this.attach(path) },
    detach: { does: 'Take those files off again', run: () => this.detach() },
    auto: {
      usage: 'on|off',
      does: 'Write without asking, where that is safe',
      run: (word) => this.setAuto(word),
    },
    model: {
      usage: '[NAME|none]',
      does: 'List the models, or choose one',
      run: (name) => this.setModel(name),
    },
    cards: { does: 'Decide what you have left for later', run: () => this.decideCards() },
    cancel: {
      usage: '[KEY]',
      does: 'Cancel a workflow that was started here',
      run: (key) => this.cancel(key),
    },
    stop: { does: 'End the reply; so does Ctrl-C while it is written', run: () => this.follower.stop() },
    resume: {
      usage: '[done|not_done] [JSON]',
      does: 'Go on after an interruption',
      run: (word) => this.resume(word),
    },
    retry: { does: 'Try a failed reply again', run: () => this.retry() },
    help: { does: 'Show this', run: () => this.help() },
    quit: { does: 'Leave; so does Ctrl-D', run: () => (this.hasLeft = true) },
  };

  constructor(
    private readonly follower: Follower,
    private readonly prompter: Prompter,
    private files: FileRef[],
  ) {}

  private get context() {
    return this.follower.context;
  }

  private get conversation(): Conversation {
    return this.follower.conversation;
  }

  async run(): Promise<void> {
    const { output } = this.context;
    this.showSettings();
    output.print(styled('dim', '@ lists the workflows, /help the commands. Ctrl-D leaves.'));
    if (this.conversation.reply) await this.attempt(() => this.follower.follow());
    while (!this.hasLeft) {
      const line = await this.ask();
      if (line === undefined) return;
      await this.attempt(() => this.obey(line));
    }
  }

  /** What goes on in the meantime is printed above the prompt. */
  private async ask(): Promise<string | undefined> {
    this.showHints();
    this.context.output.print('');
    const line = await this.follower.watching(
      (conversation) =>
        this.prompter.above(() => {
          this.follower.transcript.show(conversation, { streams: false });
          this.showHints();
        }),
      () => this.prompter.askText('> '),
    );
    this.prompter.release();
    return line;
  }

  private async obey(line: string): Promise<void> {
    const [, name, word = ''] = /^\/([a-z]+)(?: +(.*))?$/.exec(line === '@' ? '/workflows' : line) ?? [];
    if (name === undefined) {
      if (line) await this.follower.say({ text: line, files: this.files }, () => (this.files = []));
      return;
    }
    const command = own(this.commands, name);
    const remedy = didYouMean(name, Object.keys(this.commands), 'See /help.');
    if (!command) throw new Failure(`There is no command /${name}. ${remedy}`);
    await command.run(word);
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Failure) || hasStatus(error, 401)) throw error;
      complain(this.context, error);
    }
  }

  private get interrupted(): WaitDescription | undefined {
    const { interruption, reply, cards } = this.conversation;
    const card = cards.findLast((each) => each.interruption);
    const found = interruption ?? card?.interruption;
    const run = found?.run ?? (interruption ? reply : card?.run);
    return found && run ? describeForTerminal(waitOfInterruption(run, found)) : undefined;
  }

  private showHints(): void {
    const { cards, status } = this.conversation;
    const { interrupted } = this;
    const last = this.conversation.messages.at(-1);
    const lapses = newestCards(this.conversation).some(
      (card) => isPending(card) && card.type === 'approval' && !card.workflow,
    );
    const hints = [
      cards.some(({ mayDecide }) => mayDecide) && 'A card waits for you: /cards.',
      lapses && 'A new message lets the approval lapse.',
      cards.some(isUnderWay) && 'The workflow goes on; /cancel ends it.',
      interrupted?.needsPerson && resumeHint(interrupted),
      status === 'idle' && last?.error && !last.stopped && '/retry goes on from there.',
    ].filter((hint) => typeof hint === 'string' && hint !== '');
    if (hints.join() !== this.lastHints)
      this.context.output.printAll(hints.map((hint) => styled('yellow', `  ${hint}`)));
    this.lastHints = hints.join();
  }

  private showSettings(): void {
    const { agent, model, auto } = this.conversation;
    const settings = `  ${model ?? 'default model'}, auto mode ${auto ? 'on' : 'off'}`;
    this.context.output.print([styled('bold', agent ?? 'Base chat'), styled('dim', settings)]);
  }

  private help(): void {
    const rows = Object.entries(this.commands).map(([name, { usage = '', does }]) => [
      `/${name} ${usage}`,
      does,
    ]);
    this.context.output.printAll([
      ...table(['COMMAND', ''], rows),
      'A \\ at the end of a line begins another.',
    ]);
  }

  private async showMenu(): Promise<void> {
    this.context.output.printAll(menuLines(this.context, await fetchMenu(this.context.api)));
  }

  private async attach(path: string): Promise<void> {
    if (!path) throw new Failure('Name the file: /attach PATH.');
    if (this.files.length === limits.filesPerMessage)
      throw new Failure(`A message takes ${limits.filesPerMessage} files. Send these first.`);
    this.files.push(await upload(this.context.api, droppedPath(path)));
    this.context.output.print(`With the next message: ${this.files.map(({ name }) => name).join(', ')}.`);
  }

  private detach(): void {
    this.files = [];
    this.context.output.print('The next message has no files.');
  }

  private async setAuto(word: string): Promise<void> {
    if (word !== 'on' && word !== 'off') throw new Failure('Say /auto on or /auto off.');
    await this.change({ auto: word === 'on' });
  }

  private async setModel(name: string): Promise<void> {
    await (name ? this.change({ model: name === 'none' ? null : name }) : models(this.context));
  }

  private async change(body: ConversationChange): Promise<void> {
    const path = pathOf(this.conversation.id);
    this.follower.conversation = await this.context.api.call('PUT', path, Conversation, { body });
    this.showSettings();
  }

  private async decideCards(): Promise<void> {
    const cards = this.conversation.cards.filter(({ mayDecide }) => mayDecide).reverse();
    if (cards.length === 0) throw new Failure('No card waits for you.');
    this.lastHints = '';
    for (const card of cards)
      if (await this.follower.offer(card, this.prompter)) return this.follower.follow();
  }

  private async cancel(key: string): Promise<void> {
    const open = this.conversation.cards.filter((card) => isUnderWay(card) && card.run);
    const [card, other] = open.filter(({ workflow, run }) => !key || key === workflow || key === run);
    const choices = open.map(({ workflow = '', run = '' }) => `${workflow} (${run})`).join(', ');
    if (!card || other)
      throw new Failure(
        choices
          ? `Say which, by its key or run: ${choices}.`
          : 'No workflow of this conversation is running.',
      );
    await this.context.api.send('POST', route`/cards/${card.id}/cancel`);
    await this.follower.follow();
  }

  private async resume(words: string): Promise<void> {
    const { interrupted } = this;
    if (!interrupted) throw new Failure('Nothing is interrupted.');
    const [, outcome, json] = /^(done|not_done)?\s*(.*)$/s.exec(words.trim()) ?? [];
    // A write that needs only its result is known to be done, so the word may be said or left out.
    const action = resumingActions(interrupted).find(
      ({ name, sends }) => sends.body.outcome === outcome || (name === 'result' && outcome === 'done'),
    );
    if (!action || (json && Object.keys(action.fields).length === 0))
      throw new Failure(resumeHint(interrupted));
    const result = json ? await readJsonOption('/resume', json) : undefined;
    if (action.confirmation?.isRisky && !(await this.confirmsResending(action))) return;
    await this.control(routeOf(action), { ...action.sends.body, result });
  }

  private async confirmsResending(action: WaitAction): Promise<boolean> {
    const { output } = this.context;
    output.printAll(warningLines(action, output.columns));
    const answer = await this.prompter.ask('Have you looked in the service, and is it missing? [y/N] ');
    this.prompter.release();
    return /^y(es)?$/i.test(answer ?? '');
  }

  private async retry(): Promise<void> {
    const { reply } = this.conversation;
    if (!reply) throw new Failure('There is no reply yet.');
    await this.control(route`/runs/${reply}/retry`);
  }

  private async control(path: string, body?: object): Promise<void> {
    await this.context.api.send('POST', path, { body });
    this.lastHints = '';
    await this.follower.follow();
  }
}
