import { listOf, objectOf } from '../../../compiler/outline/loose.ts';
import type { Operator } from '../../../schemas/definitions/rules.ts';
import { own, textOrJson, type JsonObject } from '../../../schemas/json.ts';
import { t } from '../../ui/language.ts';
import { asText } from './forms/parts/spot.ts';

const operators: Record<Operator, string> = {
  eq: '=',
  ne: '≠',
  gt: '>',
  gte: '≥',
  lt: '<',
  lte: '≤',
  contains: t('contains', 'enthält'),
  not_contains: t('lacks', 'enthält nicht'),
  starts_with: t('starts with', 'beginnt mit'),
  ends_with: t('ends with', 'endet mit'),
  in: 'in',
  empty: t('is empty', 'ist leer'),
  not_empty: t('is not empty', 'ist nicht leer'),
};

/** A test in a few words, such as `amount > 100`. Empty if it names no field yet. */
export function describeTest({ all, any, field, op, value }: JsonObject): string {
  const parts = listOf(all ?? any).map(objectOf);
  if (parts.length)
    return parts
      .map((part) => ((part.all ?? part.any) ? `(${describeTest(part)})` : describeTest(part)))
      .join(all ? t(' and ', ' und ') : t(' or ', ' oder '));
  if (!asText(field)) return '';
  const compared = value === undefined ? undefined : textOrJson(value);
  return [asText(field), own(operators, asText(op)), compared].filter(Boolean).join(' ');
}
