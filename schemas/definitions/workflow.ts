import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { UndoableStatus } from '../runs/undo.ts';
import { saying } from '../saying.ts';
import { Description, Key, Label, TimeZone } from './names.ts';
import { Step } from './steps.ts';
import { Trigger } from './triggers.ts';

export function isLocale(tag: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length === 1;
  } catch {
    return false;
  }
}

export const Access = z.enum(['private', 'workspace', 'public']);
export type Access = z.infer<typeof Access>;

export const Workflow = z
  .strictObject({
    $schema: z.string().optional(),
    key: Key,
    name: Label.optional(),
    description: Description.optional(),
    title: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .optional()
      .describe('A template that names each run, as soon as its fields have values.'),
    access: Access.default('private'),
    sharedWith: z.array(z.string().trim().toLowerCase().min(1)).max(200).default([]),
    timezone: TimeZone.default('UTC').describe("By default the schedule's, if that names one."),
    locale: z
      .string()
      .refine(
        isLocale,
        saying(phrase('must be a language tag such as de-DE', 'muss ein Sprachkürzel wie de-DE sein')),
      )
      .default('en'),
    budgetEur: Euros.positive()
      .optional()
      .describe('What one run may spend on models, with all its children.'),
    undoOn: z
      .array(UndoableStatus)
      .optional()
      .describe('A run that ends in one of these ways is undone by itself, and cannot be retried.'),
    trigger: Trigger,
    steps: z.array(Step).min(1).max(limits.stepsPerWorkflow),
  })
  .meta({ id: 'Workflow' });
export type Workflow = z.infer<typeof Workflow>;
