export const KIND = {
  profile: 0,
  seal: 13,
  rumor: 14,
  wrap: 1059,
  receipt: 3400,
  offer: 3401,
  claim: 3402,
  result: 3403,
  feedback: 3404,
  award: 3405,
  accept: 3406,
  reject: 3407,
  verdict: 3408,
  reviewRequest: 3409,
  followUp: 3412,
  httpAuth: 27235,
  heartbeat: 30340,
  swarmJob: 30341,
  membership: 30342,
  swarmDecision: 30343,
  swarm: 30344,
  repository: 30617,
} as const;

export const NAMESPACE = 'maxplayer';
export const HEARTBEAT_ID = 'maxplayer-seller';
