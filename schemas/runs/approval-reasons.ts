import { en, phrase, type Phrase } from '../phrase.ts';

/** Why Stellwerk asks for an approval that the workflow itself does not ask for. */
export interface ApprovalReason {
  /** Its name in the approval's `show`. No field can have this name, since it holds a space. */
  label: string;
  /** Its value there. */
  text: string;
  title: Phrase;
  explanation: Phrase;
}

function reason(title: Phrase, explanation: Phrase): ApprovalReason {
  return { label: en(title), text: en(explanation), title, explanation };
}

export const madeUpAddress = reason(
  phrase('Why it waits', 'Warum es wartet'),
  phrase(
    'A model wrote this address after it had read outside content, and neither a person nor a result gave it. ' +
      'Its host receives all that is in the address. Reject it if that includes anything confidential.',
    'Ein Modell hat diese Adresse geschrieben, nachdem es Inhalte von außen gelesen hatte, und weder eine Person ' +
      'noch ein Ergebnis hat sie genannt. Der Server dahinter erhält alles, was in der Adresse steht. Lehnen Sie ab, wenn ' +
      'Vertrauliches dabei ist.',
  ),
);

export const destinationOfStandIn = reason(
  phrase('Why it needs approval', 'Warum es eine Freigabe braucht'),
  phrase(
    "Someone else has answered a question that was meant for the run's owner, and where this goes depends on that " +
      'answer. Check the recipient or address before you approve.',
    'Eine Frage an die Person, der dieser Lauf gehört, hat jemand anderes beantwortet, und von dieser Antwort hängt ab, ' +
      'wohin dies geht. Prüfen Sie Empfänger oder Adresse, bevor Sie freigeben.',
  ),
);

export const anotherAccount = reason(
  phrase('Why you are asked again', 'Warum Sie erneut gefragt werden'),
  phrase(
    "This was approved before the run was handed over. It would now go out through the account of the run's new owner.",
    'Dies wurde freigegeben, bevor der Lauf übergeben wurde. Es ginge jetzt über das Konto der Person hinaus, die ihn übernommen hat.',
  ),
);

export const approvalReasons = [madeUpAddress, destinationOfStandIn, anotherAccount];
