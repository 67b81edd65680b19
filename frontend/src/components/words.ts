/** "1 Studio", "3 Studios". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

/** "Obby (place 123)". */
export function placeLabel({ studioName, placeFile, placeId }: Hub.place.Studio): string {
  const where = placeFile ?? (placeId && placeId !== "0" ? `place ${placeId}` : "not published");
  return `${studioName} (${where})`;
}

/** The time of day, with the date when that is not today. */
export function moment(timestamp: string): string {
  const date = new Date(timestamp);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}
