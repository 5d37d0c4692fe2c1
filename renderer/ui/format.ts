const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const dayAndTime = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export const number = (value: number) => whole.format(value);
export const count = (amount: number, noun: string) =>
  `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
export const sats = (amount: number) => count(amount, 'sat');

/** A stranger may name a time that no calendar holds. */
export function moment(time: number | string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return 'Unknown';
  const today = date.toDateString() === new Date().toDateString();
  return (today ? timeOfDay : dayAndTime).format(date);
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const padded = (value: number) => String(value % 60).padStart(2, '0');
  if (hours >= 48) return `${number(hours / 24)}d`;
  if (hours > 0) return `${hours}h ${padded(minutes)}m`;
  return minutes > 0 ? `${minutes}m ${padded(seconds)}s` : `${seconds}s`;
}

export function shortened(id: string, ends = 6): string {
  return id.length > ends * 2 + 1 ? `${id.slice(0, ends)}…${id.slice(-ends)}` : id;
}

export const hostOf = (url: string) => URL.parse(url)?.host ?? url;

/** `held_in_review` becomes `Held in review`. */
export function asWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
}
