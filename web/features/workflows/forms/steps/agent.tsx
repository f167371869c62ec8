import { DocumentSummary } from '../../../../../schemas/knowledge/documents.ts';
import { SkillSummary } from '../../../../../schemas/knowledge/skills.ts';
import { useAll } from '../../../../api/queries.ts';
import { t } from '../../../../ui/language.ts';
import { DeclaredFields } from '../parts/declared-fields.tsx';
import { Folded, Section } from '../parts/groups.tsx';
import { Amount, Flag, Text } from '../parts/inputs.tsx';
import { FieldPicks, Picks } from '../parts/picks.tsx';
import type { Spot } from '../parts/spot.ts';
import { ToolUses } from '../tools.tsx';
import { ModelChoice } from './model-choice.tsx';

export function AgentForm({ step }: { step: Spot }) {
  return (
    <>
      <Text
        isLong
        spot={step.at('instruction')}
        label={t('Instruction', 'Anweisung')}
        hint={t(
          'Plain text. Give it fields below, under "Reads".',
          'Reiner Text. Felder geben Sie unten unter „Liest“ mit.',
        )}
      />
      <FieldPicks
        spot={step.at('reads')}
        label={t('Reads', 'Liest')}
        hint={t('The only fields that the model sees.', 'Nur diese Felder sieht das Modell.')}
      />
      <DeclaredFields
        spot={step.at('fills')}
        label={t('Fills', 'Füllt')}
        hint={t('What the model must find out.', 'Was das Modell herausfinden muss.')}
      />
      <Section title={t('Tools', 'Werkzeuge')} spot={step.at('tools')}>
        <ToolUses spot={step.at('tools')} caller="step" />
      </Section>
      <Knowledge step={step} />
      <Folded
        title={t('Model and questions', 'Modell und Rückfragen')}
        spots={['model', 'maxTurns', 'questions'].map((key) => step.at(key))}
      >
        <ModelChoice spot={step.at('model')} />
        <Amount
          spot={step.at('maxTurns')}
          label={t('Most model calls', 'Höchstzahl der Modellaufrufe')}
          placeholder="20"
        />
        <Flag
          spot={step.at('questions')}
          label={t(
            'May ask who started the run',
            'Darf bei der Person nachfragen, die den Lauf gestartet hat',
          )}
          hint={t('Needs a form as the trigger.', 'Braucht ein Formular als Auslöser.')}
        />
      </Folded>
    </>
  );
}

function Knowledge({ step }: { step: Spot }) {
  const [documents, skills] = [useAll('/documents', DocumentSummary), useAll('/skills', SkillSummary)];
  return (
    <Folded
      title={t('Knowledge', 'Wissen')}
      spots={['documents', 'skills', 'globalKnowledge'].map((key) => step.at(key))}
    >
      <Picks
        spot={step.at('documents')}
        label={t('Documents', 'Dokumente')}
        options={documents.data?.map(({ key, title }) => [key, title])}
        error={documents.error}
      />
      <Picks
        spot={step.at('skills')}
        label={t('Skills', 'Skills')}
        options={skills.data?.map(({ key, name }) => [key, name])}
        error={skills.error}
      />
      <Flag
        spot={step.at('globalKnowledge')}
        label={t('Use the global knowledge', 'Globales Wissen nutzen')}
      />
    </Folded>
  );
}
