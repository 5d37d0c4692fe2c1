import { type Entry, referenceV1 } from './entry.ts';

export const V1_EVENTS: Entry[] = [
  {
    clause: '2.1',
    title: 'Namespace and version',
    spec: 'A trade event or heartbeat without t=maxplayer, or in an unknown major version, is refused. Profiles, wraps and repository announcements have neither tag.',
    build: "Checks both on every such kind, and that each step has its offer's version.",
    reference: referenceV1('Reads the version of offers only.'),
    rules: ['offer-namespace', 'offer-version', 'step-namespace', 'step-version', 'other-kinds'],
    sources: ['protocol/tags.ts#spokenVersion', 'protocol/trade-event.ts#requireSameJob'],
  },
  {
    clause: '2.2',
    title: 'Required tags',
    spec: 'An event that lacks a required tag is refused.',
    build: 'Refuses it and names the tag.',
    reference: referenceV1('Its buyer takes a result with no output or amount.'),
    rules: ['offer-tags', 'step-tags'],
    sources: ['protocol/tags.ts#Tags'],
  },
  {
    clause: '2.3',
    title: 'Unknown tags',
    spec: 'A reader passes over tags that it does not know.',
    build: 'Passes over them on v1 and on public v2 jobs. On v1 the first tag of a name counts.',
    reference: referenceV1('Follows it.'),
    rules: ['unknown-tags'],
    sources: ['protocol/tags.ts#Tags'],
  },
  {
    clause: '4.1',
    title: 'Profile',
    spec: 'A profile gives a name to show. It has no say in targeting, payment or delivery.',
    build: 'Reads nothing from a profile but a one-line name.',
    reference: referenceV1('Follows it.'),
    rules: ['name-only', 'display-only'],
    sources: ['protocol/profile.ts#readProfile', 'market/peers.ts#Peers'],
  },
  {
    clause: '4.2',
    title: 'Heartbeat',
    spec: 'A seat announces its rate, whether it takes work, its live queue and its mints, and says accepting=n as it leaves.',
    build:
      'Announces all four. Says n when paused, with no working agent and on exit, but not merely when busy.',
    reference: referenceV1('Says n whenever a job runs, and goes on claiming.'),
    rules: ['heartbeat-reader', 'live-announcement'],
    sources: ['protocol/heartbeat.ts#buildHeartbeat', 'market/heartbeat.ts#Heartbeat'],
  },
  {
    clause: '4.3',
    title: 'Repository announcement',
    spec: 'The result says where a delivery is. The optional announcement never does.',
    build:
      'Announces its own repository so that the git host creates it, and reads no announcement.',
    reference: referenceV1('Its git host takes no push before an announcement.'),
    rules: ['remote-from-result'],
    sources: [
      'protocol/seller-steps.ts#readGitDelivery',
      'protocol/profile.ts#buildRepoAnnouncement',
    ],
  },
  {
    clause: '4.4',
    title: 'Finding seats',
    spec: 'A seat is its newest heartbeat, which deserves less trust as it ages.',
    build: 'Keeps the newest for each key, at full weight for 300 s and none after 750 s.',
    reference: referenceV1('Its buyer awards without reading heartbeats.'),
    rules: ['age-weight', 'seat-list'],
    sources: ['protocol/heartbeat.ts#heartbeatWeight', 'market/peers.ts#Peers'],
  },
  {
    clause: '5',
    title: 'Life of a trade',
    spec: 'Each later event marks the offer as its one root. A claim that loses or lapses is released with no work done.',
    build:
      "Demands exactly one root. Frees the slot on a rival's award or a timeout, and still honours a late award.",
    reference: referenceV1(
      'Checks no root marker on claims or results, and accepts before it verifies.',
    ),
    rules: ['one-root', 'release'],
    sources: ['protocol/trade-event.ts#requireSameJob', 'market/claims.ts#Claims'],
  },
  {
    clause: '6.1',
    title: 'Offer',
    spec: 'An offer has all of delivery, repo and branch or none. Together they fix where the delivery goes.',
    build:
      'Refuses a partial binding, a bad price or broken contribution pins, and delivers where a whole binding says.',
    reference: referenceV1(
      'Writes a binding, which its seller ignores and its buyer does not enforce.',
    ),
    rules: ['price', 'whole-binding', 'bound-destination', 'pins'],
    sources: ['protocol/offer.ts#readOffer', 'protocol/destination.ts#destinationOf'],
  },
  {
    clause: '6.2',
    title: 'Claim',
    spec: "A claim holds the seller's NUT-18 payment request.",
    build:
      "Asks for the offer's price at the seat's mints, and keeps the exact string for the receipt.",
    reference: referenceV1(
      "Its buyer ignores the request's transport and pays the claim's author.",
    ),
    rules: ['payment-request'],
    sources: ['protocol/claim.ts#buildClaim', 'protocol/creq.ts#writeCreq'],
  },
  {
    clause: '6.3',
    title: 'Award',
    spec: 'An award picks one claim.',
    build:
      "Acts only on an award by the offer's author that names the seat's own claim and no other.",
    reference: referenceV1('Only the newest claim can win.'),
    rules: ['one-claim', 'own-claim'],
    sources: ['protocol/buyer-steps.ts#readAward', 'market/buyer-events.ts#BuyerEvents'],
  },
  {
    clause: '6.4',
    title: 'Result',
    spec: "A git result gives repository, branch and commit. Usage figures are marked as the seller's unverified word.",
    build: "Gives all three, repeats the offer's output type, and marks usage as seller-claimed.",
    reference: referenceV1('Always says text/plain.'),
    rules: ['git-result', 'own-word'],
    sources: ['protocol/result.ts#buildResult', 'protocol/usage.ts#usageRows'],
  },
  {
    clause: '6.5',
    title: 'Accept',
    spec: 'An accept is an award under another kind, with e tags told apart by marker. It names no result.',
    build: 'Reads both with the same code and infers no result from an accept.',
    reference: referenceV1('Its buyer silently binds one result for good.'),
    rules: ['accept-reader'],
    sources: ['protocol/buyer-steps.ts#readAccept'],
  },
  {
    clause: '6.6',
    title: 'Reject',
    spec: "Only the award's author can reject. The text is short and free of control characters.",
    build:
      'Ignores anyone else, and cuts the text to 64 visible characters on reading and on writing.',
    reference: referenceV1('Never publishes one, and only logs one that it gets.'),
    rules: ['reject-author', 'reject-text'],
    sources: ['protocol/buyer-steps.ts#readReject'],
  },
  {
    clause: '6.7',
    title: 'Feedback',
    spec: 'The seller reports each refusal, release, progress note and failure.',
    build: 'Reports releases, progress and failures, and refusals to the buyers that it admits.',
    deviation:
      "A refusal is sent only for an offer addressed to this seat by a buyer that it admits, once for each reason, behind claims and results. The relay allows 60 events a minute, which strangers' offers could otherwise use up. The operator sees every other skip.",
    reference: referenceV1('Says nothing of skipped offers, lapsed claims or lost awards.'),
    rules: ['feedback-tags', 'report'],
    sources: ['protocol/feedback.ts#buildFeedback', 'market/feedback.ts#sendFeedback'],
  },
  {
    clause: '6.8',
    title: 'Receipt',
    spec: "A receipt holds only if the seller's and the buyer's signatures verify. An integrity hash needs its delivery kind.",
    build:
      'Verifies both. A receipt without the hash and its kind cannot be verified, and is refused.',
    reference: referenceV1(
      "Always writes both delivery tags, and does not echo the result's usage.",
    ),
    rules: ['both-signatures', 'delivery-kind'],
    sources: ['protocol/buyer-steps.ts#readReceipt', 'protocol/hashes.ts#receiptDigest'],
  },
  {
    clause: '7.1',
    title: 'Reason codes',
    spec: 'Seven codes, each with a class. For an unknown code the status decides, and prose never does. Refusing a price is not failing a job.',
    build: 'Sends all seven, and classes what it reads by code, then by status.',
    reference: referenceV1('Sends four of the seven.'),
    rules: ['class-by-code', 'codes-sent'],
    sources: ['protocol/vocabulary.ts#CLASS_OF_CODE', 'protocol/seller-steps.ts#readFeedback'],
  },
  {
    clause: '7.2',
    title: 'Statuses',
    spec: 'Feedback is progress, claim_released, refusal or error. Any failure may go as error.',
    build:
      'Sends all four. Failed work always goes as error, the one status on which buyers free their funds.',
    reference: referenceV1('Sends only error.'),
    rules: ['status-reader', 'four-statuses', 'statuses-sent'],
    sources: ['protocol/feedback.ts#statusAndCode'],
  },
];
