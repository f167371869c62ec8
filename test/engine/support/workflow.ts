/** A workflow of these steps that takes no input. */
export const workflowOf = (...steps: object[]) => ({ trigger: { type: 'manual' }, steps });
