import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { GoogleApi } from '../google/api.ts';
import { parseAnswer } from '../http/api.ts';
import { writeTool } from '../service.ts';
import { mailbox, MessageId, messagePath, MessageRef } from './messages.ts';

export const LabelName = z.string().trim().min(1).max(225);
const LabelNames = z.union([LabelName, z.array(LabelName).max(100)]).default([]);
const LabelList = z.object({ labels: z.array(z.object({ id: z.string(), name: z.string() })) });

const fold = (name: string) => name.normalize().toLowerCase();

/** Gives a function from the name of a label to its id. */
export async function fetchLabels(api: GoogleApi): Promise<(name: string) => string> {
  const { labels } = await api.fetch(LabelList, { path: `${mailbox}/labels` });
  return (name) => {
    const label = labels.find((label) => fold(label.name) === fold(name));
    if (label) return label.id;
    const names = labels.map((label) => label.name);
    const remedy = didYouMean(name, names, phrase('Create it in Gmail', 'Legen Sie es in Gmail an'));
    throw new ToolFault(
      'refused',
      phrase(`there is no label "${name}". ${en(remedy)}`, `Es gibt kein Label „${name}“. ${de(remedy)}`),
    );
  };
}

export const label = writeTool({
  description: phrase(
    'Adds and removes labels of a mail. Removing UNREAD marks it as read, and removing INBOX archives it.',
    'Vergibt und entfernt Labels einer E-Mail. Ohne UNREAD gilt sie als gelesen, ohne INBOX als archiviert.',
  ),
  input: z.strictObject({
    id: MessageId,
    add: LabelNames.apply(withHint, phrase('Names of existing labels.', 'Namen vorhandener Labels.')),
    remove: LabelNames.apply(withHint, phrase('Names of existing labels.', 'Namen vorhandener Labels.')),
  }),
  result: '{ id, threadId }',
  destinations: [],
  recovery: 'repeat',
  async prepare({ id, add, remove }, context) {
    const api = new GoogleApi(context);
    const idOf = await fetchLabels(api);
    const json = { addLabelIds: [add].flat().map(idOf), removeLabelIds: [remove].flat().map(idOf) };
    if (!json.addLabelIds.length && !json.removeLabelIds.length)
      throw new ToolFault(
        'refused',
        phrase('it needs a label in "add" or "remove"', 'In „add“ oder „remove“ muss ein Label stehen'),
      );
    if (json.addLabelIds.some((label) => label === 'TRASH' || label === 'SPAM'))
      throw new ToolFault(
        'refused',
        phrase(
          'it does not add TRASH or SPAM, since Gmail deletes such mail',
          'TRASH und SPAM werden nicht vergeben, da Gmail solche E-Mails löscht',
        ),
      );
    return api.effect({ method: 'POST', path: `${messagePath(id)}/modify`, json }, (answer) =>
      parseAnswer(MessageRef, answer),
    );
  },
});
