import { phrase, type Phrase } from '../phrase.ts';
import type { Finding, Probe, ProbeResult } from './check.ts';

// What the check of a provider tells people.

type Verdict = Pick<ProbeResult, 'status' | 'message'>;

export const probeNames: Record<Probe, Phrase> = {
  tool_call: phrase('Tool call', 'Werkzeugaufruf'),
  follow_up: phrase("A tool's result", 'Ergebnis eines Werkzeugs'),
  streaming: phrase('Streaming', 'Streaming'),
  picture: phrase('Picture', 'Bild'),
  token_counts: phrase('Token counts', 'Token-Zählung'),
  long_prompt: phrase('Long prompt', 'Langer Prompt'),
};

export const statusNames: Record<ProbeResult['status'], Phrase> = {
  passed: phrase('Works', 'Funktioniert'),
  warning: phrase('Limited', 'Eingeschränkt'),
  failed: phrase('Fails', 'Schlägt fehl'),
  skipped: phrase('Unknown', 'Unbekannt'),
};

const works: Record<Probe, Phrase> = {
  tool_call: phrase(
    'It calls a tool with the right values.',
    'Es ruft ein Werkzeug mit den richtigen Werten auf.',
  ),
  follow_up: phrase('It answers from the result.', 'Es antwortet anhand des Ergebnisses.'),
  streaming: phrase('Its answer arrives in pieces.', 'Seine Antwort kommt in Teilen an.'),
  picture: phrase('It sees pictures.', 'Es sieht Bilder.'),
  token_counts: phrase('The server reports them.', 'Der Server meldet sie.'),
  long_prompt: phrase('It reads all of 5,000 words.', 'Es liest 5.000 Wörter vollständig.'),
};

const problems: Record<Exclude<Finding, 'works'>, Verdict> = {
  not_tried: {
    status: 'skipped',
    message: phrase(
      'It was not tried. Mend the first problem, and check again.',
      'Das wurde nicht geprüft. Beheben Sie das erste Problem und prüfen Sie erneut.',
    ),
  },
  out_of_time: {
    status: 'skipped',
    message: phrase(
      'It did not answer in the time that a check has. Check again once the model is loaded, or lower its reasoning effort.',
      'Es hat in der Zeit einer Prüfung nicht geantwortet. Prüfen Sie erneut, wenn das Modell geladen ist, oder senken Sie seinen Denkaufwand.',
    ),
  },
  no_model: {
    status: 'failed',
    message: phrase(
      "The model cannot be used. Check the address, the API key and the model's name.",
      'Das Modell ist nicht nutzbar. Prüfen Sie Adresse, API-Schlüssel und den Namen des Modells.',
    ),
  },
  no_credit: {
    status: 'failed',
    message: phrase(
      'The credit does not cover a call. Top up, here or at the provider.',
      'Das Guthaben reicht für keinen Aufruf. Laden Sie es auf, hier oder beim Anbieter.',
    ),
  },
  unavailable: {
    status: 'failed',
    message: phrase(
      'The server is out of reach, busy or broken. Check its address, or try again later.',
      'Der Server ist nicht erreichbar, ausgelastet oder gestört. Prüfen Sie die Adresse oder versuchen Sie es später.',
    ),
  },
  refused: {
    status: 'failed',
    message: phrase(
      'The server refuses the request. Change the setting that it names, or choose another model.',
      'Der Server lehnt die Anfrage ab. Ändern Sie die Einstellung, die er nennt, oder wählen Sie ein anderes Modell.',
    ),
  },
  needs_responses: {
    status: 'failed',
    message: phrase(
      'It takes tools only through the Responses API. Set the API to "responses".',
      'Es nimmt Werkzeuge nur über die Responses API an. Stellen Sie die API auf „responses“.',
    ),
  },
  needs_chat: {
    status: 'failed',
    message: phrase(
      'It takes tools only through chat completions. Set the API to "chat".',
      'Es nimmt Werkzeuge nur über Chat Completions an. Stellen Sie die API auf „chat“.',
    ),
  },
  answer_cut_off: {
    status: 'failed',
    message: phrase(
      'Its answer was cut off. Raise its limit of output tokens, or lower its reasoning effort.',
      'Seine Antwort wurde abgeschnitten. Erhöhen Sie sein Limit für Ausgabe-Token oder senken Sie seinen Denkaufwand.',
    ),
  },
  no_call: {
    status: 'failed',
    message: phrase(
      'It calls no tool, so no agent step can work. Choose another model, or turn on tool calls: --jinja in llama.cpp, --enable-auto-tool-choice in vLLM.',
      'Es ruft kein Werkzeug auf, daher gelingt kein Agentenschritt. Wählen Sie ein anderes Modell oder schalten Sie Werkzeugaufrufe ein: --jinja in llama.cpp, --enable-auto-tool-choice in vLLM.',
    ),
  },
  only_forced_call: {
    status: 'warning',
    message: phrase(
      'It calls a tool only when it is forced to. Steps take an extra turn, and supervisors and chats need a stronger model.',
      'Es ruft ein Werkzeug nur unter Zwang auf. Schritte brauchen eine Runde mehr, Supervisoren und Chats ein stärkeres Modell.',
    ),
  },
  wrong_arguments: {
    status: 'failed',
    message: phrase(
      'It calls the tool with wrong values. Choose a stronger model.',
      'Es ruft das Werkzeug mit falschen Werten auf. Wählen Sie ein stärkeres Modell.',
    ),
  },
  result_ignored: {
    status: 'failed',
    message: phrase(
      "Its answer does not use the tool's result. Choose a stronger model, or check the server's chat template.",
      'Seine Antwort nutzt das Ergebnis des Werkzeugs nicht. Wählen Sie ein stärkeres Modell oder prüfen Sie die Chat-Vorlage des Servers.',
    ),
  },
  not_streamed: {
    status: 'warning',
    message: phrase(
      'Its answer arrives in one piece, so a chat shows nothing until the end. Turn on streaming at the server or its proxy.',
      'Seine Antwort kommt am Stück, ein Chat zeigt also bis zum Ende nichts. Schalten Sie Streaming am Server oder seinem Proxy ein.',
    ),
  },
  blind: {
    status: 'warning',
    message: phrase(
      'It takes no pictures, and gets only the text that is recognized in them. Choose a model with vision for photos.',
      'Es nimmt keine Bilder an und erhält nur den darin erkannten Text. Wählen Sie für Fotos ein Modell, das sehen kann.',
    ),
  },
  picture_misread: {
    status: 'warning',
    message: phrase(
      'The server takes a picture, but the model does not say what is in it. Choose a model with vision for scans and photos.',
      'Der Server nimmt ein Bild an, doch das Modell erkennt den Inhalt nicht. Wählen Sie für Scans und Fotos ein Modell, das sehen kann.',
    ),
  },
  no_counts: {
    status: 'warning',
    message: phrase(
      'The server reports none, so each call is charged at its most, and a cut prompt goes unnoticed. Turn on usage reports there.',
      'Der Server meldet keine. Jeder Aufruf wird daher zum Höchstwert berechnet, und ein gekürzter Prompt bleibt unbemerkt. Schalten Sie dort die Meldung ein.',
    ),
  },
  no_counts_in_streams: {
    status: 'warning',
    message: phrase(
      'The server reports none when it streams, so each turn of a chat is charged at its most. A lower limit of output tokens lowers that.',
      'Beim Streaming meldet der Server keine, jede Runde eines Chats wird daher zum Höchstwert berechnet. Ein kleineres Limit für Ausgabe-Token senkt ihn.',
    ),
  },
  prompt_cut: {
    status: 'failed',
    message: phrase(
      'The server drops a part of 5,000 words without saying so. Raise its context to 16,384 tokens or more, in Ollama with OLLAMA_CONTEXT_LENGTH.',
      'Der Server verwirft stillschweigend einen Teil von 5.000 Wörtern. Erhöhen Sie seinen Kontext auf mindestens 16.384 Token, in Ollama mit OLLAMA_CONTEXT_LENGTH.',
    ),
  },
  small_context: {
    status: 'warning',
    message: phrase(
      'The server refuses 5,000 words, so steps that read longer documents fail. Raise its context to 16,384 tokens or more.',
      'Der Server lehnt 5.000 Wörter ab, Schritte mit längeren Dokumenten schlagen also fehl. Erhöhen Sie seinen Kontext auf mindestens 16.384 Token.',
    ),
  },
  beginning_missed: {
    status: 'warning',
    message: phrase(
      "It does not recall the beginning of 5,000 words. Raise the server's context, or choose a stronger model.",
      'Es erinnert sich nicht an den Anfang von 5.000 Wörtern. Erhöhen Sie den Kontext des Servers oder wählen Sie ein stärkeres Modell.',
    ),
  },
};

export function describeFinding(probe: Probe, finding: Finding): Verdict {
  return finding === 'works' ? { status: 'passed', message: works[probe] } : problems[finding];
}
