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
  followUp: 3412,
  httpAuth: 27235,
  heartbeat: 30340,
  repository: 30617,
} as const;

export const NAMESPACE = 'maxplayer';
export const HEARTBEAT_ID = 'maxplayer-seller';
