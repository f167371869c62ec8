import { supervising, ticketWorkflow } from '../../children/support.ts';
import { engine, publish } from '../children/support.ts';

export const ticket = (...given: Parameters<typeof ticketWorkflow>) => publish(ticketWorkflow(...given));

export const supervise = (...given: Parameters<typeof supervising>) =>
  engine.start(supervising(...given), { request: 'The printer is on fire' });
