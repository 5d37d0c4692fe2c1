export const REQUEST_CHANNEL = 'boxseat:request';
export const SIGNAL_CHANNEL = 'boxseat:signal';
