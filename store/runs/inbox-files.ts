import { Runs } from './runs.ts';

export async function isFileAwaitingDecisionOf(member: string, file: string): Promise<boolean> {
  return (
    (await Runs.exists({ 'files.id': file, 'waiting.deciders': member, 'waiting.files': file })) !== null
  );
}
