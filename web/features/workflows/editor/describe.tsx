import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { Proposal } from '../../../../schemas/definitions/proposals.ts';
import { limits } from '../../../../schemas/limits.ts';
import { call, path } from '../../../api/client.ts';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { TextArea } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { Failed } from '../../../ui/states.tsx';
import { stepsOf } from '../../graph/exits.ts';
import { ProposalView } from './proposal.tsx';
import { fromSource, type DraftText } from './text.ts';

interface Props {
  workflow: string;
  text: DraftText;
  onApply: (text: DraftText) => void;
  onClose: () => void;
}

const unmeasured = t(
  'Its quality is unmeasured, since no capable model has been tried. Nothing is published.',
  'Die Qualität ist nicht gemessen, da noch kein leistungsfähiges Modell erprobt wurde. Nichts wird veröffentlicht.',
);

export function Describe({ workflow, text, onApply, onClose }: Props) {
  const isNew = stepsOf(text.definition).length === 0;
  const [description, setDescription] = useState('');
  // Closing ends the model's work, and with it the cost.
  const closing = useRef<AbortController>(null);
  useEffect(() => {
    const controller = (closing.current = new AbortController());
    return () => controller.abort();
  }, []);
  const proposing = useMutation({
    mutationFn: () =>
      call('POST', path`/workflows/${workflow}/proposals`, Proposal, {
        body: { description, source: text.source },
        signal: closing.current?.signal,
      }),
  });
  const proposal = proposing.data;
  const title = isNew
    ? t('Describe the workflow', 'Workflow beschreiben')
    : t('Describe a change', 'Änderung beschreiben');

  if (proposal) {
    const proposed = fromSource(workflow, proposal.source);
    return (
      <Dialog isWide title={title} onClose={onClose}>
        <ProposalView before={text} after={proposed} proposal={proposal} />
        <p className="soft">{unmeasured}</p>
        <div className="row">
          <Button
            look="primary"
            disabled={proposal.source === proposal.before}
            onClick={() => {
              onApply(proposed);
              onClose();
            }}
          >
            {t('Apply to the draft', 'In den Entwurf übernehmen')}
          </Button>
          <Button onClick={() => proposing.reset()}>
            {t('Change the description', 'Beschreibung ändern')}
          </Button>
          <Button onClick={onClose}>{t('Discard', 'Verwerfen')}</Button>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog isWide title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!proposing.isPending) proposing.mutate();
        }}
      >
        <TextArea
          required
          autoFocus
          rows={5}
          maxLength={limits.descriptionCharacters}
          readOnly={proposing.isPending}
          label={
            isNew
              ? t('What should it do?', 'Was soll er tun?')
              : t('What should change?', 'Was soll sich ändern?')
          }
          placeholder={
            isNew
              ? t(
                  'When an invoice arrives by mail, read it, and over 1,000 euros ask me before booking',
                  'Rechnungen lesen, die per E-Mail kommen, und mich bei mehr als 1.000 Euro vor dem Buchen fragen',
                )
              : t(
                  'After the booking, tell #finance in Slack',
                  'Nach dem Buchen in Slack #finanzen Bescheid geben',
                )
          }
          hint={`${t(
            "A model writes it with this workspace's tools, and the call is charged.",
            'Ein Modell schreibt ihn mit den Werkzeugen dieses Arbeitsbereichs; der Aufruf wird berechnet.',
          )} ${unmeasured}`}
          value={description}
          onChange={setDescription}
        />
        <Failed error={proposing.error} />
        <div className="row">
          <Button type="submit" look="primary" isBusy={proposing.isPending}>
            {t('Propose', 'Vorschlagen')}
          </Button>
          <Button onClick={onClose}>{t('Cancel', 'Abbrechen')}</Button>
          <span className="soft" role="status">
            {proposing.isPending && t('This can take minutes.', 'Das kann Minuten dauern.')}
          </span>
        </div>
      </form>
    </Dialog>
  );
}
