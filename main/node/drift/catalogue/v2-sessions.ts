import { type Entry, referenceV2 } from './entry.ts';

export const V2_SESSIONS: Entry[] = [
  {
    clause: 'V2.25',
    title: 'Sessions',
    spec: "A claim with the tag session=1 lets the buyer follow up on its delivery, and pay the offer's price again for each turn.",
    build:
      'Offers a session on every v2 lane, unless the operator has switched that off, the offer binds its branch or under 720 s are left.',
    reference: referenceV2('Offers sessions by default.'),
    rules: ['session-tag', 'paid-session'],
    sources: ['protocol/follow-up.ts#allowsSession', 'protocol/claim.ts#buildClaim'],
  },
  {
    clause: 'V2.26',
    title: 'Follow-ups',
    spec: "Kind 3412 asks for the next turn or closes the session. A public one says v=1 and holds its message. A private one's message is in a wrap, which may come before or after it.",
    build: 'Reads both forms, and holds whichever of the event and its wrap comes first.',
    rules: ['follow-up-reader', 'either-order'],
    sources: ['protocol/follow-up.ts#readFollowUp', 'protocol/follow-up.ts#bindMessage'],
  },
  {
    clause: 'V2.27',
    title: 'Admitting and running a turn',
    spec: "The buyer's first follow-up for the next turn starts once the turn before is paid, with 720 s left. The agent is stopped 300 s before the deadline, and its work goes out marked.",
    build:
      'Does so, before any new offer. Between turns it keeps the commit and the conversation on disk, and replays the history to an agent that has lost it.',
    deviation:
      'A turn has more than one attempt: it goes on after a crash or a restart, and what a check finds goes back to the agent. The buyer still gets one result.',
    reference: referenceV2('Keeps an idle session for 6 hours, within 5 GiB.'),
    rules: ['next-turn', 'paid-first', 'out-of-time', 'session-end'],
    sources: ['market/sessions/admission.ts#decideTurn', 'market/orders.ts#orderFor'],
  },
  {
    clause: 'V2.28',
    title: "A turn's result",
    spec: "It replies to its follow-up, has a payment request under that id, and says if it asks a question, ran out of time or lost its context. Its commit's one parent is the last turn's.",
    build:
      "Writes all of these. A turn's request names those of the claim's mints that are still accepted.",
    rules: ['turn-result'],
    sources: ['protocol/result.ts#buildResult', 'protocol/destination.ts#turnDestination'],
  },
  {
    clause: 'V2.29',
    title: "A turn's payment and errors",
    spec: "The payment names the follow-up, and the platform's fee is due on each. Feedback about a turn replies to its follow-up, and frees its number or ends the session.",
    build:
      "Books one credit and one fee for each turn. Answers turn_too_large to a message over 16,384 bytes, and to a turn below the operator's margin.",
    rules: ['turn-payment', 'turn-errors'],
    sources: ['market/settlement.ts#receivePayment', 'protocol/feedback.ts#buildFeedback'],
  },
];
