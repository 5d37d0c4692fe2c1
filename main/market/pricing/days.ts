/** The local date, as `2031-05-17`. */
export function dayOf(time: number): string {
  const date = new Date(time);
  const two = (part: number) => String(part).padStart(2, '0');
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

/** By the calendar, since a day in which the clocks change is not 24 hours long. */
export function midnight(time: number, daysLater = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

export const startOfDay = (day: string) => new Date(`${day}T00:00`).getTime();

/** Every date from the one of `from` to the one of `to`. */
export function daysBetween(from: number, to: number): string[] {
  const days = [];
  for (let time = midnight(from); time <= to; time = midnight(time, 1)) days.push(dayOf(time));
  return days;
}
