import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { parseSource } from '../../compiler/source.ts';
import type { Scope } from '../../compiler/templates/render.ts';
import { compileWorkflow } from '../../compiler/workflow.ts';
import type { Checked } from '../../schemas/check.ts';
import type { Callees } from '../../schemas/definitions/plan.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { de, en } from '../../schemas/phrase.ts';
import { describeProblems, type Problem } from '../../schemas/problems.ts';
import { countEnglish } from '../languages/missing-texts.ts';

export function valueOf<T>(checked: Checked<T>): T {
  if (!checked.ok) throw new Error(en(describeProblems(checked.problems)));
  return checked.value;
}

/** Also holds each problem that a test provokes to having its own German. */
function inEnglish(problems: Problem[]): Problem[] {
  return problems.map((problem) => {
    const [english, german] = [en(problem.message), de(problem.message)];
    // The validator's own words follow ours.
    const ours = german.replace(/(?<=JSON-Schema: ).*/, '');
    const isAssembledWrongly = `${english} ${german}`.includes('[object Object]');
    if (isAssembledWrongly || german === english || countEnglish(ours) > 1)
      throw new Error(`This problem lacks its German: ${german}`);
    return { ...problem, message: english };
  });
}

/** For tests that bring their own tools. */
export function compileInEnglish(...given: Parameters<typeof compileWorkflow>) {
  const compiled = compileWorkflow(...given);
  return { ...compiled, problems: inEnglish(compiled.problems), warnings: inEnglish(compiled.warnings) };
}

export const problemsOf = (checked: Checked<unknown>) => (checked.ok ? [] : inEnglish(checked.problems));
export const paths = (problems: Problem[]) => problems.map(({ path }) => path);
export const lines = (problems: Problem[]) => problems.map(({ path, message }) => `${path}: ${en(message)}`);
export const yaml = (text: string) => valueOf(parseSource(text));

export function scopeOf(values: JsonObject = {}, overrides: Partial<Scope> = {}): Scope {
  const filled = Object.entries(values).map(([name, value]) => [name, { value, origins: [] }]);
  return {
    fields: { unread: { noValue: 'The letterhead is unreadable.' }, ...Object.fromEntries(filled) },
    timezone: 'UTC',
    locale: 'en',
    now: new Date('2027-03-27T23:30:00Z'),
    ...overrides,
  };
}

export const erp = yaml(`
key: erp
baseUrl: https://erp.example.com/api
auth: { type: bearer, token: secret }
tools:
  find_supplier: { method: GET, path: /suppliers, readOnly: true, description: Search by name }
  find_invoice: { method: GET, path: /invoices, readOnly: true }
  create_invoice:
    method: POST
    path: /invoices
    input: { type: object, required: [amount], properties: { amount: { type: number } } }
    lookup: { tool: find_invoice, input: { number: "{{ input.number }}" }, found: "{{ result.items | first }}" }
  mail:
    method: POST
    path: /mail
    destinations: [to]
    input:
      additionalProperties: false
      required: [to]
      properties: { to: { type: string, format: email }, text: { type: string }, tags: { type: array } }
`);

const catalog = new Map(contractsOf(valueOf(compileIntegration(erp))).map((tool) => [tool.name, tool]));

export const compile = (definition: unknown, callees?: Callees) =>
  compileInEnglish(definition, catalog, callees);

/** Compiles the given steps behind a form. */
export function compileSteps(steps: string, fields = '{}') {
  return compile({ key: 'test', trigger: { type: 'form', fields: yaml(fields) }, steps: yaml(steps) });
}

export const invoiceIntake = yaml(`
key: invoice-intake
name: Invoice intake
access: workspace
timezone: Europe/Berlin
locale: de-DE
trigger:
  type: form
  responsibility: Supplier invoices only, no reminders.
  fields:
    invoice: { type: file, label: Invoice }
    note: { type: text, required: false }
steps:
  - id: read
    kind: agent
    name: Read the invoice
    instruction: Find the supplier, the invoice number and the gross amount.
    reads: [invoice, note]
    fills:
      supplier: { type: text }
      number: { type: text }
      amount: { type: number, description: Gross in euros }
    tools:
      - { tool: erp.find_supplier, fixed: { country: DE } }
    questions: true
    next: check
  - id: check
    kind: condition
    rules:
      - { field: amount, op: empty, next: unreadable }
      - { field: amount, op: gt, value: 0, next: book }
    otherwise: unreadable
  - id: book
    kind: action
    tool: erp.create_invoice
    input: { supplier: "{{ supplier }}", number: "{{ number }}", amount: "{{ amount }}" }
    fills: { booking: "{{ result.id }}" }
    next: done
  - { id: done, kind: output, value: "Booked as {{ booking }}" }
  - { id: unreadable, kind: output, value: No amount found }
`);
