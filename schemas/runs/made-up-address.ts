/** What an approval shows when a read waits only because a model came up with its address. */
export const madeUpAddress = {
  /** Its name in `show`. No field can have it, as it holds a space. */
  label: 'Why it waits',
  text:
    'A model wrote this address after it had read outside content, and neither a person nor a result gave it. ' +
    'Its host receives all that is in the address. Reject it if that includes anything confidential.',
  germanLabel: 'Warum es wartet',
  germanText:
    'Ein Modell hat diese Adresse geschrieben, nachdem es Inhalte von außen gelesen hatte, und weder eine Person ' +
    'noch ein Ergebnis hat sie genannt. Der Server dahinter erhält alles, was in der Adresse steht. Lehnen Sie ab, wenn ' +
    'Vertrauliches dabei ist.',
} as const;
