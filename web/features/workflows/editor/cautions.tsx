import type { Caution } from '../../../../schemas/definitions/proposals.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { nameOfStep } from '../../graph/captions.ts';

/** Where a change asks people less than before. A step may be in either of the `definitions`. */
export function Cautions({ cautions, definitions }: { cautions: Caution[]; definitions: JsonObject[] }) {
  if (cautions.length === 0) return null;
  return (
    <Notice tone="warn" title={t('Check who is asked', 'Prüfen Sie, wer gefragt wird')}>
      <ul>
        {cautions.map(({ step, message }, index) => (
          <li key={index}>
            {step && `${nameOfStep(step, definitions)}: `}
            {read(message)}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
