import { ValueError } from '../../compiler/errors.ts';
import type { ActiveStep } from '../../engine/active-step.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { ToolContext } from '../../tools/tool.ts';

/** Renders the templates in an integration's tool, which see none of the run's fields. */
export function toolRendererOf(step: ActiveStep): ToolContext['render'] {
  return async (template, values) => {
    const scope = { ...(await step.scope([])), extra: values };
    try {
      const filled = await step.compute('renderFill', template, scope);
      return 'value' in filled ? filled.value : undefined;
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw new ToolFault(
        'refused',
        phrase(
          `its "pages" do not fit the answer. ${withoutPeriod(en(error.phrase))}`,
          `„pages“ passt nicht zur Antwort. ${withoutPeriod(de(error.phrase))}`,
        ),
      );
    }
  };
}
