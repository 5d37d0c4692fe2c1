/** `hours` is like `09:00-17:30`, in local time. `22:00-06:00` runs through midnight. */
export function isWithinHours(hours: string, at: Date): boolean {
  const [fromHour = 0, fromMinute = 0, toHour = 0, toMinute = 0] = hours.split(/\D+/).map(Number);
  const from = fromHour * 60 + fromMinute;
  const to = toHour * 60 + toMinute;
  const now = at.getHours() * 60 + at.getMinutes();
  return from < to ? now >= from && now < to : now >= from || now < to;
}
