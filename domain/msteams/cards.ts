import type { IAdaptiveCard } from '@microsoft/teams.cards';
import type { Card } from '../../schemas/chat/cards.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import { inLanguage } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import { describeWait, waitOfCard, waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { WaitDescription } from '../../schemas/waits/description.ts';
import { translatorFor, type Reader, type Translate } from '../../schemas/waits/reader.ts';
import { adaptiveCard, fits, lines, opens, type Action, type Element } from './elements.ts';
import { formOf, idOf, inputsFor } from './forms.ts';
import { labelled, labelOf, markedOptional, warningOf } from './values.ts';
import { buttonsOf, contentOf, inputsOf, standingOf } from './waits.ts';

interface Parts {
  title: string;
  /** Its beginning takes the place of the title when the body is too long. */
  gist?: string;
  /** Short lines below the title, which are kept when the body is too long. */
  head: Element[];
  body: Element[];
  actions: Action[];
  /** Its path in Stellwerk. */
  page?: string;
}

const excerpt = /^[^]{0,300}/u;

function button({ id }: Card, verb: Press['verb'], title: string): Action {
  return { type: 'Action.Execute', title, verb, data: { card: id } };
}

function valuesOf(card: Card, reader: Reader): Element[] {
  const t = translatorFor(reader);
  const noteLabels = { title: t('title', 'Titel'), text: t('text', 'Text') };
  const labels: Record<string, string> = card.type === 'workflow' ? {} : noteLabels;
  const form = card.mayDecide ? formOf(card) : {};
  return [...new Set([...Object.keys(form), ...Object.keys(card.input)])].flatMap((name) => {
    const [field, value, origins] = [own(form, name), own(card.input, name), own(card.origins, name) ?? []];
    const label = markedOptional(field?.label ?? own(labels, name) ?? name, field?.required !== false);
    const inputs = field && inputsFor(idOf(name), field, value, t);
    if (!inputs) return labelled(label, value ?? t('None', 'Keine Angabe'), origins, reader);
    const hint = lines(field.description ?? '', { isSubtle: true, size: 'Small' }, false);
    return [...labelOf(label), ...warningOf(origins, reader), ...hint, ...inputs];
  });
}

function controlsOf(card: Card, t: Translate): { inputs: Element[]; actions: Action[] } {
  const isWorkflow = card.type === 'workflow';
  if (!card.mayDecide) {
    const runs = isWorkflow && ['running', 'waiting', 'interrupted'].includes(card.status);
    return {
      inputs: [],
      actions: runs ? [button(card, 'cancel', t('Cancel the run', 'Lauf abbrechen'))] : [],
    };
  }
  const maxLength = limits.commentCharacters;
  return {
    inputs: [
      {
        type: 'Input.Text',
        id: 'comment',
        label: t('Comment (optional)', 'Kommentar (optional)'),
        maxLength,
        separator: true,
      },
    ],
    actions: [
      {
        ...button(card, 'approve', isWorkflow ? t('Start', 'Starten') : t('Add', 'Hinzufügen')),
        style: 'positive',
      },
      button(card, 'reject', t('Decline', 'Ablehnen')),
    ],
  };
}

const interruptionIn = (run: string, interruption: Interruption, reader: Reader) =>
  contentOf(describeWait(waitOfInterruption(run, interruption), reader), reader);

function partsOfOwnCard(card: Card, reader: Reader): Parts {
  const t = translatorFor(reader);
  const { name = '', run, interruption } = card;
  const text = inLanguage(card.text, reader.language);
  const { inputs, actions } = controlsOf(card, t);
  const stopped = run && interruption ? interruptionIn(run, interruption, reader) : [];
  const values = valuesOf(card, reader);
  const missing = card.missingConnections?.join(t(' and ', ' und '));
  return {
    title: interruption ? t(`"${name}" is interrupted.`, `„${name}“ ist unterbrochen.`) : text,
    head: lines(
      missing
        ? t(`Connect your account at ${missing} first.`, `Verbinden Sie zuerst Ihr Konto bei ${missing}.`)
        : '',
      { color: 'Warning' },
    ),
    gist: text,
    body: [
      ...stopped,
      ...lines(stopped.length && values.length ? t('Input', 'Eingabe') : '', { weight: 'Bolder' }),
      ...values,
      ...inputs,
    ],
    actions,
    page: run && `/runs/${run}`,
  };
}

function partsOfWait(
  { id, workflow, name = workflow, mayDecide }: Card,
  description: WaitDescription,
  reader: Reader,
): Parts {
  const t = translatorFor(reader);
  return {
    title: description.title,
    gist: description.heading ?? description.quote,
    head: [
      ...lines(
        workflow ? t(`In the workflow ${name}`, `Im Workflow ${name}`) : '',
        { isSubtle: true },
        false,
      ),
      ...standingOf(description),
    ],
    body: [...contentOf(description, reader), ...inputsOf(description, t)],
    actions: buttonsOf(id, description),
    page: mayDecide ? `/inbox/${id}` : undefined,
  };
}

/** What does not fit whole cannot be approved here. */
function assemble(
  { title, gist = title, head, body, actions, page }: Parts,
  publicUrl: string,
  t: Translate,
): IAdaptiveCard {
  const heading = (text: string) => [...lines(escapeHidden(text), { weight: 'Bolder' }), ...head];
  const links = page ? [opens(t('Open in Stellwerk', 'In Stellwerk öffnen'), publicUrl + page)] : [];
  const whole = adaptiveCard([...heading(title), ...body], [...actions, ...links]);
  if (fits(whole)) return whole;
  const where = page
    ? t('Open it in Stellwerk.', 'Öffnen Sie es in Stellwerk.')
    : t(
        'See it in Stellwerk under Chat, or with "stellwerk chat".',
        'Sie finden es in Stellwerk unter „Chat“.',
      );
  return adaptiveCard(
    [
      ...heading(excerpt.exec(gist.replace(/\s+/g, ' '))?.[0] ?? ''),
      ...lines(t(`This is too long for Teams. ${where}`, `Das ist zu lang für Teams. ${where}`)),
    ],
    [
      ...actions.filter((action) => 'verb' in action && ['reject', 'cancel'].includes(action.verb ?? '')),
      ...links,
    ],
  );
}

/** A card of a conversation as it stands. */
export function renderCard(card: Card, publicUrl: string, reader: Reader): IAdaptiveCard {
  const waiting = waitOfCard(card);
  const parts = waiting
    ? partsOfWait(card, describeWait(waiting.wait, reader, waiting.state), reader)
    : partsOfOwnCard(card, reader);
  return assemble(parts, publicUrl, translatorFor(reader));
}

export function renderInterruptedReply(
  reply: string,
  interruption: Interruption,
  publicUrl: string,
  reader: Reader,
): IAdaptiveCard {
  const title = translatorFor(reader)('The reply is interrupted.', 'Die Antwort ist unterbrochen.');
  const body = interruptionIn(reply, interruption, reader);
  return assemble(
    { title, head: [], body, actions: [], page: `/runs/${reply}` },
    publicUrl,
    translatorFor(reader),
  );
}
