const KiB = 1024;
const MiB = 1024 * KiB;

/** Every size, depth and count that users can reach. docs/limits.md explains each. */
export const limits = {
  definitionBytes: MiB,
  requestBytes: 4 * MiB,
  nestingDepth: 64,
  stepsPerWorkflow: 500,
  fieldsPerWorkflow: 500,
  rulesPerCondition: 100,
  toolsPerAgent: 100,
  toolsPerIntegration: 500,
  visitsPerStep: 1000,
  stepsPerRun: 10_000,
  turnsPerAgent: 1000,
  callsPerTurn: 50,
  callDepth: 5,
  itemsPerCall: 10_000,
  itemsPerTree: 100_000,
  callConcurrency: 100,
  interruptedItems: 25,
  workflowsPerSupervisor: 100,
  supervisorIterations: 100,
  modelTimeoutSeconds: 300,
  waitStepSeconds: 366 * 24 * 3600,
  fileBytes: 25 * MiB,
  filesPerField: 10,
  documentCharacters: 2_000_000,
  valueBytes: 32 * MiB,
  promptCharacters: 8_000_000,
  decisionBytes: MiB,
  commentCharacters: 10_000,
  answerCharacters: 100_000,
  recordBytes: 256 * KiB,
  recordsPerFind: 1000,
  toolTimeoutSeconds: 600,
  approvalTimeoutSeconds: 366 * 24 * 3600,
  waitSeconds: 300,
  pageSize: 200,
  scheduleTimes: 10_000,
  idempotencyKeyCharacters: 500,
  partsPerBody: 10_000,
  submissionBytes: 50 * MiB,
  incomingBytes: 512 * MiB,
  deliveriesPerMinute: 60_000,
  submissionsPerMinute: 600,
  submissionsPerVisitorAndMinute: 30,
} as const;

export function describeBytes(bytes: number): string {
  return bytes >= MiB ? `${bytes / MiB} MiB` : `${bytes / KiB} KiB`;
}
